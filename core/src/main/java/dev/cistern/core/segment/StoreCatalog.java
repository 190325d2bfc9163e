package dev.cistern.core.segment;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.cistern.core.model.Ranges;
import dev.cistern.core.wire.Interval;
import dev.cistern.core.wire.SlotId;
import java.io.IOException;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds segments in the store, sharing listings and indexes among readers. Calls may block. */
public final class StoreCatalog {
  private static final int MAX_LISTED_SEGMENTS = 200_000;

  private final Cache<SlotId, List<StoredSegment>> listings =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(MAX_LISTED_SEGMENTS)
          .<SlotId, List<StoredSegment>>weigher((slot, segments) -> 1 + segments.size())
          .build();
  private final IndexCache<StoredSegment> indexes = new IndexCache<>();

  /** The segment that reaches furthest from the position. Absence is never taken from a cache. */
  public @Nullable StoredSegment find(
      StoreLayout layout, SlotId slot, long position, Collection<Interval> damaged)
      throws IOException {
    StoredSegment stored = covering(listed(slot), position, damaged);
    if (stored != null) {
      return stored;
    }
    List<StoredSegment> fresh = layout.list(slot);
    listings.put(slot, fresh);
    return covering(fresh, position, damaged);
  }

  /** The slot's segments when it was last listed, if it was. */
  public List<StoredSegment> listed(SlotId slot) {
    List<StoredSegment> listed = listings.getIfPresent(slot);
    return listed == null ? List.of() : listed;
  }

  public SegmentIndex index(StoredSegment stored) throws IOException {
    return indexes.get(stored, stored::readIndex);
  }

  public void forget(SlotId slot) {
    listed(slot).forEach(indexes::remove);
    listings.invalidate(slot);
  }

  public static @Nullable StoredSegment covering(
      List<StoredSegment> segments, long position, Collection<Interval> damaged) {
    return segments.stream()
        .filter(segment -> Ranges.covers(segment.interval(), position))
        .filter(segment -> !damaged.contains(segment.interval()))
        .max(Comparator.comparingLong(segment -> segment.interval().getLast()))
        .orElse(null);
  }
}
