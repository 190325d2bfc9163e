/** The JobManager's side: which shuffle holds each result, and when it is freed. */
@NullMarked
package dev.cistern.flink.master;

import org.jspecify.annotations.NullMarked;
