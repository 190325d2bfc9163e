/** Measurements, and the tables made from them. */
@NullMarked
package dev.cistern.benchmarks.report;

import org.jspecify.annotations.NullMarked;
