/** Typed settings, read the same way by servers, clients and stores. */
@NullMarked
package dev.cistern.core.settings;

import org.jspecify.annotations.NullMarked;
