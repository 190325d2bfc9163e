/** Slots as logs of batches and segments. */
@NullMarked
package dev.cistern.worker.log;

import org.jspecify.annotations.NullMarked;
