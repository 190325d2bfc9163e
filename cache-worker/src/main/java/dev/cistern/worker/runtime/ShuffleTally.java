package dev.cistern.worker.runtime;

import dev.cistern.core.segment.SegmentIndex;
import dev.cistern.core.wire.ShuffleUsage;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;

/** What has happened to one shuffle on this worker. Thread-safe. */
public final class ShuffleTally {
  private static final int TRACKED_PARTITIONS = 16;

  private final ShuffleUsage.Builder usage = ShuffleUsage.newBuilder();
  private final Map<Integer, Long> largest = new HashMap<>();
  private long smallestTracked;

  /**
   * Keeps the few largest partitions, so that the size of the tally does not grow with their
   * number. One that is large only in sum, and in no single segment, is missed.
   */
  public synchronized void countSealed(SegmentIndex segment) {
    usage.setSealedBytes(usage.getSealedBytes() + segment.dataLength());
    segment.forEachPartition(part -> track(part.partition(), part.bytes()));
  }

  public synchronized void countWrite(long bytes) {
    usage.setStoreWrites(usage.getStoreWrites() + 1).setStoredBytes(usage.getStoredBytes() + bytes);
  }

  public synchronized void countRead() {
    usage.setStoreReads(usage.getStoreReads() + 1);
  }

  public synchronized ShuffleUsage.Builder toUsage() {
    return usage.clone().putAllLargestPartitions(largest);
  }

  private void track(int partition, long bytes) {
    if (bytes <= smallestTracked && !largest.containsKey(partition)) {
      return;
    }
    largest.merge(partition, bytes, Long::sum);
    if (largest.size() > TRACKED_PARTITIONS) {
      Map.Entry<Integer, Long> smallest =
          Collections.min(largest.entrySet(), Map.Entry.comparingByValue());
      smallestTracked = smallest.getValue();
      largest.remove(smallest.getKey());
    }
  }
}
