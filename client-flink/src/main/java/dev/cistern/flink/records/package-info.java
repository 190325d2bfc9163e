/** How Flink's records and events lie in a block. */
@NullMarked
package dev.cistern.flink.records;

import org.jspecify.annotations.NullMarked;
