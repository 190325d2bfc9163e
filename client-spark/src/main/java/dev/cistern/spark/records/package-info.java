/** Turns Spark's records into the payloads of blocks, and back. */
@NullMarked
package dev.cistern.spark.records;

import org.jspecify.annotations.NullMarked;
