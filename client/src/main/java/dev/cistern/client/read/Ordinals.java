package dev.cistern.client.read;

import dev.cistern.core.model.CisternException;
import dev.cistern.core.wire.ErrorCode;
import io.netty.util.collection.LongObjectHashMap;

/** How many blocks a reader has had from each winner for each partition: exactly once, in order. */
final class Ordinals {
  // Pages keep a dense read cheap and a sparse one small.
  private static final int PAGE_BITS = 5;

  private final LongObjectHashMap<int[]> pages = new LongObjectHashMap<>();
  private long lastKey = -1;
  private int[] lastPage = new int[0];

  /** Whether the block is the next one, rather than a repeat. Throws if one was skipped. */
  boolean isNext(int partition, int producer, int ordinal) {
    // Netty's map folds a key's halves together, so spread the partitions over both.
    long key = partition * 0x1_0000_9E37L + (producer >>> PAGE_BITS);
    if (key != lastKey) {
      lastKey = key;
      lastPage = pages.computeIfAbsent(key, unused -> new int[1 << PAGE_BITS]);
    }
    int index = producer & ((1 << PAGE_BITS) - 1);
    int expected = lastPage[index];
    if (ordinal > expected) {
      throw new CisternException(
          ErrorCode.CORRUPT,
          "Block %d of producer %d for partition %d is missing"
              .formatted(expected, producer, partition));
    }
    if (ordinal == expected) {
      lastPage[index]++;
    }
    return ordinal == expected;
  }
}
