/** The {@code cistern} command. */
@NullMarked
package dev.cistern.cli;

import org.jspecify.annotations.NullMarked;
