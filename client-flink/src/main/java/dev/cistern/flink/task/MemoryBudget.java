package dev.cistern.flink.task;

import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.TaskManagerOptions;

/**
 * What a TaskManager's writers and readers may hold. Some of it is heap, but all of it is counted
 * against the direct memory that Flink leaves free, which is scarcer. Thread-safe.
 */
final class MemoryBudget {
  // For Flink's RPC, for sockets, and for the small buffers that a task gets in any case.
  private static final long LEFT_FREE_BYTES = 16 << 20;

  private final long total;
  private final long share;
  private long used;

  MemoryBudget(long total, int slots) {
    this.total = total;
    // A task reads and writes at the same time.
    this.share = total / (2L * Math.max(1, slots));
  }

  static MemoryBudget of(Configuration flink, int slots) {
    long free =
        flink.get(TaskManagerOptions.FRAMEWORK_OFF_HEAP_MEMORY).getBytes()
            - flink.get(TaskManagerOptions.NETWORK_BATCH_SHUFFLE_READ_MEMORY).getBytes();
    return new MemoryBudget(Math.max(0, free - LEFT_FREE_BYTES), slots);
  }

  long total() {
    return total;
  }

  synchronized long used() {
    return used;
  }

  /** Never waits: it grants what it can, which may be nothing. */
  synchronized long acquire(long wanted) {
    long granted = Math.min(wanted, Math.min(share, total - used));
    used += granted;
    return granted;
  }

  synchronized void release(long bytes) {
    used -= bytes;
  }
}
