/** Time as a dependency, so that a simulation can stand in for the clock. */
@NullMarked
package dev.cistern.core.time;

import org.jspecify.annotations.NullMarked;
