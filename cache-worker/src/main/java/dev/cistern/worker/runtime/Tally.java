package dev.cistern.worker.runtime;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.cistern.core.wire.ShuffleKey;
import dev.cistern.core.wire.WorkerDetail;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;

/** What a worker counts for operators. Nothing that it decides depends on this. Thread-safe. */
public final class Tally {
  private static final int MAX_SHUFFLES = 10_000;

  public final LongAdder memoryReads = new LongAdder();
  public final LongAdder diskReads = new LongAdder();
  public final LongAdder storeReads = new LongAdder();
  public final LongAdder chunkHits = new LongAdder();
  public final LongAdder chunkMisses = new LongAdder();
  public final LongAdder evictedBytes = new LongAdder();
  public final LongAdder splits = new LongAdder();

  private final Cache<ShuffleKey, ShuffleTally> shuffles =
      Caffeine.newBuilder().executor(Runnable::run).maximumSize(MAX_SHUFFLES).build();

  public ShuffleTally of(ShuffleKey shuffle) {
    return shuffles.get(shuffle, key -> new ShuffleTally());
  }

  /** A live view, which includes shuffles that are only served from the store. */
  public Map<ShuffleKey, ShuffleTally> shuffles() {
    return shuffles.asMap();
  }

  public WorkerDetail.Builder totals() {
    return WorkerDetail.newBuilder()
        .setMemoryReads(memoryReads.sum())
        .setDiskReads(diskReads.sum())
        .setStoreReads(storeReads.sum())
        .setCacheHits(chunkHits.sum())
        .setCacheMisses(chunkMisses.sum())
        .setEvictedBytes(evictedBytes.sum())
        .setSplits(splits.sum());
  }
}
