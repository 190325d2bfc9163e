/** Direct buffers, pooled and counted. */
@NullMarked
package dev.cistern.core.memory;

import org.jspecify.annotations.NullMarked;
