package dev.cistern.worker.read;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.cistern.core.segment.Segment;
import dev.cistern.core.segment.StoreCatalog;
import dev.cistern.core.segment.StoreLayout;
import dev.cistern.core.segment.StoredSegment;
import dev.cistern.core.wire.Interval;
import dev.cistern.core.wire.ReadRequest;
import dev.cistern.core.wire.SlotId;
import dev.cistern.worker.runtime.Context;
import dev.cistern.worker.runtime.Lane;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/** The store as the last tier, for this worker's slots and any other's. Thread-safe. */
public final class StoreCopies {
  private static final int MAX_DAMAGED_SLOTS = 10_000;
  private static final int SEGMENTS_AHEAD = 4;
  private static final int THREADS = 32;

  private final Optional<StoreLayout> store;
  private final StoreCatalog catalog;
  private final Executor lane;
  private final Chunks chunks;
  private final Cache<SlotId, Set<Interval>> damaged =
      Caffeine.newBuilder().executor(Runnable::run).maximumSize(MAX_DAMAGED_SLOTS).build();

  public StoreCopies(Context context, StoreCatalog catalog) {
    this.store = context.platform().store();
    this.catalog = catalog;
    this.lane = new Lane(context.platform().background(), THREADS);
    this.chunks = new Chunks(context, catalog, lane);
  }

  public void forget(SlotId slot) {
    refresh(slot);
    damaged.invalidate(slot);
  }

  public void tick() {
    chunks.tick();
  }

  public long fetchedBytes() {
    return chunks.fetchedBytes();
  }

  /** Where the calls that block must run. */
  Executor lane() {
    return lane;
  }

  /** Blocks. Also prepares the next few segments, but for those that are held here. */
  @Nullable Segment covering(ReadRequest request, long position, LongPredicate heldHere)
      throws IOException {
    SlotId slot = request.getSlot();
    StoredSegment stored =
        store.isEmpty() ? null : catalog.find(store.get(), slot, position, damagedIn(slot));
    StoredSegment next = stored;
    for (int i = 0; i < SEGMENTS_AHEAD && next != null && !request.getVerify(); i++) {
      long after = next.interval().getLast() + 1;
      next = StoreCatalog.covering(catalog.listed(slot), after, damagedIn(slot));
      if (next != null && after <= request.getHigh() && !heldHere.test(after)) {
        chunks.prepare(next, request.getPartitions().getStart());
      }
    }
    return stored == null ? null : chunks.open(stored, request.getVerify());
  }

  /** Blocks, and asks the store itself. */
  List<Interval> intact(SlotId slot) throws IOException {
    List<StoredSegment> listed = store.isEmpty() ? List.of() : store.get().list(slot);
    return listed.stream()
        .map(StoredSegment::interval)
        .filter(interval -> !damagedIn(slot).contains(interval))
        .toList();
  }

  void markDamaged(SlotId slot, Interval interval) {
    damaged.get(slot, key -> ConcurrentHashMap.newKeySet()).add(interval);
  }

  /** For when an object that was listed is gone, or what was cached of it is in doubt. */
  void refresh(SlotId slot) {
    chunks.forget(slot);
    catalog.forget(slot);
  }

  private Set<Interval> damagedIn(SlotId slot) {
    Set<Interval> known = damaged.getIfPresent(slot);
    return known == null ? Set.of() : known;
  }
}
