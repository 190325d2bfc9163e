/** Checks what a server depends on, and says how to mend what fails. */
@NullMarked
package dev.cistern.cli.doctor;

import org.jspecify.annotations.NullMarked;
