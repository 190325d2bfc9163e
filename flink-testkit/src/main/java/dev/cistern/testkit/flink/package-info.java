/** Flink clusters and job parts that compile and run on both Flink 1.20 and 2. */
@NullMarked
package dev.cistern.testkit.flink;

import org.jspecify.annotations.NullMarked;
