/** Answers reads and probes from whichever tier has the bytes. */
@NullMarked
package dev.cistern.worker.read;

import org.jspecify.annotations.NullMarked;
