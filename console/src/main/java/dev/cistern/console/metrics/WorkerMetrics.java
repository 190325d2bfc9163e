package dev.cistern.console.metrics;

import static java.util.stream.Collectors.toMap;

import dev.cistern.console.view.WorkerView;
import dev.cistern.core.rpc.WorkerRpcs;
import dev.cistern.core.wire.DiskDetail;
import dev.cistern.core.wire.WorkerDetail;
import dev.cistern.core.wire.WorkerReport;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** A worker's metrics. */
public final class WorkerMetrics {
  private WorkerMetrics() {}

  public static Meters meters() {
    return new Meters(
        Map.of(
            WorkerRpcs.PUSH, "push",
            WorkerRpcs.READ, "fetch",
            WorkerRpcs.REPLICATE, "replicate",
            WorkerRpcs.RESERVE, "reserve",
            WorkerRpcs.RELEASE, "release"),
        request -> {});
  }

  public static MetricSnapshots read(WorkerDetail worker) {
    WorkerReport report = worker.getReport();
    List<DiskDetail> disks = worker.getDisksList();
    return new Readings()
        .counter("pushed_bytes", "Bytes accepted from producers.", report.getPushedBytes())
        .counter("served_bytes", "Bytes sent to consumers.", report.getServedBytes())
        .counter("offloaded_bytes", "Bytes written to the store.", report.getOffloadedBytes())
        .counter(
            "store_read_bytes", "Bytes read from the store.", report.getFetchedFromStoreBytes())
        .counters(
            "segment_reads",
            "Segments that fetches read, by where they lay.",
            Map.of(
                Labels.of("tier", "memory"), worker.getMemoryReads(),
                Labels.of("tier", "disk"), worker.getDiskReads(),
                Labels.of("tier", "store"), worker.getStoreReads()))
        .counter("cache_hits", "Chunks of stored data found in the cache.", worker.getCacheHits())
        .counter("cache_misses", "Chunks fetched from the store.", worker.getCacheMisses())
        .counter("evicted_bytes", "Bytes dropped from the cache.", worker.getEvictedBytes())
        .counter("splits", "Slots closed so that producers move on.", worker.getSplits())
        .gauge(
            "unoffloaded_bytes",
            "Bytes that the store lacks.",
            (double) report.getUnoffloadedBytes())
        .gauge(
            "unoffloaded_age_seconds",
            "How long the oldest of them has waited.",
            worker.getUnoffloadedMillis() / 1000.0)
        .gauge("slots", "Slots on this worker.", report.getSlots())
        .gauge("memory_bytes", "Buffers in use.", (double) report.getMemoryBytes())
        .gauge(
            "memory_limit_bytes",
            "The setting worker.memory.",
            (double) worker.getMemoryLimitBytes())
        .gauges("disk_cached_bytes", "Bytes on a disk.", byDisk(disks, DiskDetail::getCachedBytes))
        .gauges(
            "disk_usable_bytes",
            "Room on a disk, evictable cache included.",
            byDisk(disks, DiskDetail::getUsableBytes))
        .gauges("disk_state", "1 for the state that a disk is in.", states(disks))
        .build();
  }

  private static Map<Labels, Long> byDisk(
      List<DiskDetail> disks, Function<DiskDetail, Long> figure) {
    return disks.stream().collect(toMap(disk -> Labels.of("disk", disk.getPath()), figure));
  }

  private static Map<Labels, Integer> states(List<DiskDetail> disks) {
    Map<Labels, Integer> states = new HashMap<>();
    for (DiskDetail disk : disks) {
      for (DiskDetail.State state : DiskDetail.State.values()) {
        if (state != DiskDetail.State.UNRECOGNIZED) {
          states.put(
              Labels.of("disk", disk.getPath(), "state", WorkerView.word(state)),
              disk.getState() == state ? 1 : 0);
        }
      }
    }
    return states;
  }
}
