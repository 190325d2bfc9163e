/** All that differs between Flink versions, or reaches past Flink's interfaces. */
@NullMarked
package dev.cistern.flink.shim;

import org.jspecify.annotations.NullMarked;
