/** What coordinators and workers share as processes. */
@NullMarked
package dev.cistern.core.server;

import org.jspecify.annotations.NullMarked;
