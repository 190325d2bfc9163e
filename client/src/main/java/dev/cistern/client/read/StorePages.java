package dev.cistern.client.read;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.cistern.client.link.Links;
import dev.cistern.core.model.Ranges;
import dev.cistern.core.rpc.Answer;
import dev.cistern.core.rpc.Reply;
import dev.cistern.core.segment.PageReader;
import dev.cistern.core.segment.Segment;
import dev.cistern.core.segment.SegmentIndex;
import dev.cistern.core.segment.StoreLayout;
import dev.cistern.core.segment.StoredSegment;
import dev.cistern.core.wire.Interval;
import dev.cistern.core.wire.Page;
import dev.cistern.core.wire.ReadRequest;
import dev.cistern.core.wire.SlotId;
import dev.cistern.core.wire.StoreLocation;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Reads pages from the store, with no worker. Listings and indexes are shared among tasks. */
final class StorePages {
  private static final int MAX_LISTED_SEGMENTS = 200_000;
  private static final int MAX_INDEX_ENTRIES = 2_000_000;

  private final Links links;
  private final Cache<SlotId, List<StoredSegment>> listings =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(MAX_LISTED_SEGMENTS)
          .<SlotId, List<StoredSegment>>weigher((slot, segments) -> 1 + segments.size())
          .build();
  private final Cache<StoredSegment, SegmentIndex> indexes =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(MAX_INDEX_ENTRIES)
          .<StoredSegment, SegmentIndex>weigher((segment, index) -> 16 + index.entries())
          .build();

  StorePages(Links links) {
    this.links = links;
  }

  CompletableFuture<Reply<Page>> read(
      StoreLocation store, ReadRequest request, List<Interval> damaged) {
    return links
        .store()
        .run(
            store,
            layout -> {
              if (request.getVerify()) {
                listings.invalidate(request.getSlot());
              }
              Answer<Page> page =
                  PageReader.read(
                      request, at -> find(layout, request.getSlot(), at, damaged), links.pool());
              return new Reply<>(page.message(), page.body().gather(links.pool()));
            });
  }

  private @Nullable Segment find(
      StoreLayout layout, SlotId slot, long position, List<Interval> damaged) throws IOException {
    List<StoredSegment> listed = listings.getIfPresent(slot);
    StoredSegment stored = listed == null ? null : covering(listed, position, damaged);
    if (stored == null) {
      listed = layout.list(slot);
      listings.put(slot, listed);
      stored = covering(listed, position, damaged);
    }
    if (stored == null) {
      return null;
    }
    SegmentIndex index = indexes.getIfPresent(stored);
    if (index == null) {
      index = stored.readIndex();
      indexes.put(stored, index);
    }
    return new Segment(index, stored);
  }

  private static @Nullable StoredSegment covering(
      List<StoredSegment> segments, long position, List<Interval> damaged) {
    return segments.stream()
        .filter(segment -> Ranges.covers(segment.interval(), position))
        .filter(segment -> !damaged.contains(segment.interval()))
        .max(Comparator.comparingLong(segment -> segment.interval().getLast()))
        .orElse(null);
  }
}
