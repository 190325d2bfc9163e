/** The chaos command. */
@NullMarked
package dev.cistern.chaos;

import org.jspecify.annotations.NullMarked;
