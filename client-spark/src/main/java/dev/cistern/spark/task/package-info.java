/** The writer and the reader that Spark's tasks run. */
@NullMarked
package dev.cistern.spark.task;

import org.jspecify.annotations.NullMarked;
