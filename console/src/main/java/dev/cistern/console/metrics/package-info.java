/** Prometheus metrics. No label has an unbounded number of values. */
@NullMarked
package dev.cistern.console.metrics;

import org.jspecify.annotations.NullMarked;
