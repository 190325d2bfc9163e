/** The coordinator process: its settings, and the wiring of its parts. */
@NullMarked
package dev.cistern.coordinator;

import org.jspecify.annotations.NullMarked;
