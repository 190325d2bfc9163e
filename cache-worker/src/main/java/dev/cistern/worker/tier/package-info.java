/** Moves data from pushes through memory and SSD to the store. */
@NullMarked
package dev.cistern.worker.tier;

import org.jspecify.annotations.NullMarked;
