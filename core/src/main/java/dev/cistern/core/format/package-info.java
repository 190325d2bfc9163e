/** Blocks and batches, as docs/formats.md lays them out. */
@NullMarked
package dev.cistern.core.format;

import org.jspecify.annotations.NullMarked;
