package dev.cistern.worker;

import dev.cistern.core.wire.DiskDetail;
import dev.cistern.core.wire.ShuffleKey;
import dev.cistern.core.wire.ShuffleUsage;
import dev.cistern.core.wire.ShuffleUsages;
import dev.cistern.core.wire.WorkerDetail;
import dev.cistern.core.wire.WorkerReport;
import dev.cistern.worker.disk.Disk;
import dev.cistern.worker.disk.Disks;
import dev.cistern.worker.log.HeldSegment;
import dev.cistern.worker.log.Slot;
import dev.cistern.worker.log.Slots;
import dev.cistern.worker.runtime.Context;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** Describes the worker to operators, as a step of the owner. */
record Inspection(Context context, Slots slots, Disks disks) {
  /** Keeps the answer well under the size of a message. */
  private static final int MAX_SHUFFLES = 2000;

  WorkerDetail detail(WorkerReport report) {
    return context
        .tally()
        .totals()
        .setReport(report)
        .addAllDisks(disks.all().stream().map(this::describe).toList())
        .setMemoryLimitBytes(context.limits().memory())
        .setUnoffloadedMillis(TimeUnit.NANOSECONDS.toMillis(longestWait()))
        .build();
  }

  ShuffleUsages shuffles() {
    Set<ShuffleKey> keys = new LinkedHashSet<>(slots.shuffles());
    keys.addAll(context.tally().shuffles().keySet());
    return ShuffleUsages.newBuilder()
        .addAllShuffles(keys.stream().limit(MAX_SHUFFLES).map(this::describe).toList())
        .build();
  }

  private DiskDetail describe(Disk disk) {
    DiskDetail.Builder detail =
        DiskDetail.newBuilder().setPath(disk.directory().toString()).setCachedBytes(disk.used());
    if (!disk.isHealthy()) {
      return detail.setState(DiskDetail.State.FAILED).build();
    }
    long usable = Math.max(0, disk.room() + disk.reclaimable());
    boolean full = usable < context.limits().segment();
    return detail
        .setState(full ? DiskDetail.State.FULL : DiskDetail.State.HEALTHY)
        .setUsableBytes(usable)
        .build();
  }

  private ShuffleUsage describe(ShuffleKey key) {
    ShuffleUsage.Builder usage = context.tally().of(key).toUsage().setShuffle(key);
    long memory = 0;
    long disk = 0;
    long waiting = 0;
    for (Slot slot : slots.of(key)) {
      if (!slot.follows()) {
        usage.setSlots(usage.getSlots() + 1);
        usage.setPartitions(Math.max(usage.getPartitions(), slot.partitions().getEnd()));
        waiting += slot.unoffloadedBytes();
        memory += slot.tailBytes();
        for (HeldSegment segment : slot.segments()) {
          memory += segment.memory() != null || !segment.sealed().isDone() ? segment.bytes() : 0;
          disk += segment.file() != null ? segment.bytes() : 0;
        }
      }
    }
    return usage
        .setBytes(usage.getStoredBytes() + waiting)
        .setMemoryBytes(memory)
        .setDiskBytes(disk)
        .build();
  }

  /** A segment counts from when it was cut. With no store, nothing waits for one. */
  private long longestWait() {
    long now = context.now();
    long longest = 0;
    for (Slot slot : slots.all()) {
      if (context.platform().store().isPresent() && !slot.follows()) {
        longest = Math.max(longest, slot.tailBytes() > 0 ? now - slot.tailSince() : 0);
        for (HeldSegment segment : slot.segments()) {
          longest = Math.max(longest, segment.isOffloaded() ? 0 : now - segment.cutAt());
        }
      }
    }
    return longest;
  }
}
