package dev.cistern.coordinator.leader;

import dev.cistern.core.wire.WorkerReport;
import java.util.Arrays;
import java.util.List;

/** Rates workers against each other by free slots, flush and fetch times, and offload backlog. */
final class Load {
  /** Shares are coarse, so that workers in much the same state are treated alike. */
  static final int FULL_SHARE = 8;

  // Added to each figure, so that differences among small ones count for little.
  private static final double BRISK_MICROS = 10_000;
  private static final double SMALL_BACKLOG = 1L << 30;

  private Load() {}

  /** For each worker, from 1 to {@link #FULL_SHARE}, which the best of them gets. */
  static int[] shares(List<Worker> workers, long slotBytes) {
    double[] merits = workers.stream().mapToDouble(worker -> merit(worker, slotBytes)).toArray();
    double best = Arrays.stream(merits).max().orElseThrow();
    return Arrays.stream(merits)
        .mapToInt(merit -> (int) Math.ceil(FULL_SHARE * (merit / best)))
        .toArray();
  }

  private static double merit(Worker worker, long slotBytes) {
    WorkerReport report = worker.report();
    double time = BRISK_MICROS + report.getFlushMicros() + report.getFetchMicros();
    return (worker.freeSlots(slotBytes) + 1.0)
        / time
        / (SMALL_BACKLOG + report.getUnoffloadedBytes());
  }
}
