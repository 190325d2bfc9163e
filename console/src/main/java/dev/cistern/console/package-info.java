/** The HTTP side of coordinators and workers. */
@NullMarked
package dev.cistern.console;

import org.jspecify.annotations.NullMarked;
