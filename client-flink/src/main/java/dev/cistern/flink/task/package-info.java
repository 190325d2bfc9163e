/** The TaskManager's side: writers, gates, and the memory that they share. */
@NullMarked
package dev.cistern.flink.task;

import org.jspecify.annotations.NullMarked;
