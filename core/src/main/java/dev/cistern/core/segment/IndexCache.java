package dev.cistern.core.segment;

import com.github.benmanes.caffeine.cache.Caffeine;
import dev.cistern.core.memory.SharedLoads;
import java.io.IOException;

/** The indexes of segments that are not in memory, up to about 64 MiB of them. Thread-safe. */
public final class IndexCache<K> {
  private static final int MAX_ENTRIES = 2_000_000;

  private final SharedLoads<K, SegmentIndex> indexes =
      new SharedLoads<>(
          Caffeine.newBuilder()
              .maximumWeight(MAX_ENTRIES)
              .<K, SegmentIndex>weigher((segment, index) -> 16 + index.entries()));

  public SegmentIndex get(K segment, SharedLoads.Load<SegmentIndex> load) throws IOException {
    return indexes.get(segment, load);
  }

  public void put(K segment, SegmentIndex index) {
    indexes.cache().put(segment, index);
  }

  public void remove(K segment) {
    indexes.cache().invalidate(segment);
  }
}
