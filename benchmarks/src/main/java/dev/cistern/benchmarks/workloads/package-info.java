/** The Spark jobs that are timed. */
@NullMarked
package dev.cistern.benchmarks.workloads;

import org.jspecify.annotations.NullMarked;
