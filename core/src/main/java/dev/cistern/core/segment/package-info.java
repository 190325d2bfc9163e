/** The one segment writer and the one segment reader, for workers and clients alike. */
@NullMarked
package dev.cistern.core.segment;

import org.jspecify.annotations.NullMarked;
