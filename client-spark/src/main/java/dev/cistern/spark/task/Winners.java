package dev.cistern.spark.task;

import dev.cistern.spark.shim.Unchecked;
import java.util.Arrays;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import org.apache.spark.MapOutputTracker;
import org.apache.spark.MapOutputTrackerMaster;
import org.apache.spark.MapOutputTrackerWorker;
import org.apache.spark.ShuffleStatus;
import org.apache.spark.scheduler.MapStatus;
import org.apache.spark.shuffle.MetadataFetchFailedException;
import scala.Option;

/**
 * Asks Spark's tracker which attempt counts for each producer. Tasks share the answer for as long
 * as it holds, where Spark's own look-up builds a tuple for every block. Thread-safe.
 */
final class Winners {
  private static final long MISSING = -1;

  private final MapOutputTracker tracker;

  /** By the identity of what the tracker holds for a shuffle, and only while it does. */
  private final Map<Object, Snapshot> snapshots = Collections.synchronizedMap(new WeakHashMap<>());

  Winners(MapOutputTracker tracker) {
    this.tracker = tracker;
  }

  /**
   * The attempts by producer, valid from {@code start} to before {@code end}. If Spark has no
   * output for one of those, the task ends with a fetch failure.
   */
  long[] of(int shuffle, int start, int end, int partition) {
    return tracker instanceof MapOutputTrackerMaster master
        ? onDriver(master, shuffle, start, end, partition)
        : onExecutor((MapOutputTrackerWorker) tracker, shuffle, start, end, partition);
  }

  /** An executor's statuses never change. They are dropped, and fetched as a new array. */
  private long[] onExecutor(
      MapOutputTrackerWorker worker, int shuffle, int start, int end, int partition) {
    while (true) {
      Option<MapStatus[]> cached = worker.mapStatuses().get(shuffle);
      if (cached.isDefined()) {
        Snapshot snapshot =
            snapshots.computeIfAbsent(cached.get(), unused -> new Snapshot(cached.get(), 0));
        if (snapshot.covers(start, end)) {
          return snapshot.attempts;
        }
      }
      // With no partitions this only fetches the statuses, and throws if one is missing.
      worker.getMapSizesByExecutorId(shuffle, start, end, partition, partition);
    }
  }

  /** In local mode the statuses change in place, and the epoch says when. */
  private long[] onDriver(
      MapOutputTrackerMaster master, int shuffle, int start, int end, int partition) {
    long epoch = master.getEpoch();
    Option<ShuffleStatus> status = master.shuffleStatuses().get(shuffle);
    if (status.isDefined()) {
      Snapshot snapshot = snapshots.get(status.get());
      if (snapshot == null || snapshot.epoch != epoch || !snapshot.complete) {
        snapshot = status.get().withMapStatuses(statuses -> new Snapshot(statuses, epoch));
        snapshots.put(status.get(), snapshot);
      }
      if (snapshot.covers(start, end)) {
        return snapshot.attempts;
      }
    }
    throw Unchecked.raise(
        new MetadataFetchFailedException(
            shuffle, partition, "A map output of shuffle " + shuffle + " is missing"));
  }

  private static final class Snapshot {
    final long[] attempts;
    final long epoch;
    final boolean complete;

    Snapshot(MapStatus[] statuses, long epoch) {
      attempts = new long[statuses.length];
      Arrays.setAll(attempts, i -> statuses[i] == null ? MISSING : statuses[i].mapId());
      this.epoch = epoch;
      complete = hasAll(0, attempts.length);
    }

    boolean covers(int start, int end) {
      return complete || hasAll(start, end);
    }

    private boolean hasAll(int start, int end) {
      return Arrays.stream(attempts, start, end).noneMatch(attempt -> attempt == MISSING);
    }
  }
}
