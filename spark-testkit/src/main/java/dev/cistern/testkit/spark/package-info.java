/** What integration tests and benchmarks share: a local cluster, TPC-H and checksums. */
@NullMarked
package dev.cistern.testkit.spark;

import org.jspecify.annotations.NullMarked;
