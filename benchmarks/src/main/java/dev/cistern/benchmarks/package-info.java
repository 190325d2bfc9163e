/** The benchmark command: runs workloads on several shuffle systems in turn and checks answers. */
@NullMarked
package dev.cistern.benchmarks;

import org.jspecify.annotations.NullMarked;
