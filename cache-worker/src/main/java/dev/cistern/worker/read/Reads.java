package dev.cistern.worker.read;

import dev.cistern.core.model.CisternException;
import dev.cistern.core.model.Ranges;
import dev.cistern.core.rpc.Answer;
import dev.cistern.core.wire.ErrorCode;
import dev.cistern.core.wire.Interval;
import dev.cistern.core.wire.Page;
import dev.cistern.core.wire.ProbeRequest;
import dev.cistern.core.wire.ProbeResponse;
import dev.cistern.core.wire.ReadRequest;
import dev.cistern.core.wire.SlotId;
import dev.cistern.worker.log.Copy;
import dev.cistern.worker.log.HeldSegment;
import dev.cistern.worker.log.Slot;
import dev.cistern.worker.log.Slots;
import dev.cistern.worker.runtime.Context;
import dev.cistern.worker.runtime.Pace;
import dev.cistern.worker.tier.Holdings;
import dev.cistern.worker.tier.Sealer;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;

/** Answers reads and probes, for any slot. Any thread may call. */
public final class Reads {
  private final Context context;
  private final Slots slots;
  private final Sealer sealer;
  private final Holdings holdings;
  private final StoreCopies store;
  private final Pace fetches;
  private final LongAdder served = new LongAdder();

  public Reads(Context context, Slots slots, Sealer sealer, Holdings holdings, StoreCopies store) {
    this.context = context;
    this.slots = slots;
    this.sealer = sealer;
    this.holdings = holdings;
    this.store = store;
    this.fetches = new Pace(context);
  }

  public CompletableFuture<Answer<Page>> read(ReadRequest request) {
    return sealUpTo(request.getSlot(), request.getHigh())
        .thenCompose(ready -> search(request))
        .thenApply(
            page -> {
              served.add(page.body().length());
              return page;
            });
  }

  /** Own copies come first: one that is evicted meanwhile is in the store when that is asked. */
  public CompletableFuture<ProbeResponse> probe(ProbeRequest request) {
    SlotId slot = request.getSlot();
    return sealUpTo(slot, request.getHigh())
        .thenApplyAsync(ready -> readable(slot), context.platform().readers())
        .thenCompose(
            own ->
                Ranges.coveredPrefix(own) >= request.getHigh()
                    ? CompletableFuture.completedFuture(own)
                    : CompletableFuture.supplyAsync(() -> withStored(slot, own), store.lane()))
        .thenApply(all -> ProbeResponse.newBuilder().setIntact(Ranges.coveredPrefix(all)).build());
  }

  public long servedBytes() {
    return served.sum();
  }

  /** The time that one MiB has lately taken to find, when it was not in memory. */
  public long fetchMicros() {
    return fetches.micros();
  }

  static CisternException storeFailed(Exception error) {
    return new CisternException(
        ErrorCode.STORE_FAILED, "The store failed: " + error.getMessage(), error);
  }

  private CompletableFuture<Void> sealUpTo(SlotId id, long high) {
    return context
        .owner()
        .start(
            () -> {
              Slot slot = slots.find(id);
              return slot == null
                  ? CompletableFuture.completedFuture(null)
                  : sealer.sealUpTo(slot, high);
            });
  }

  /** Each tier has threads of its own, so that a store that hangs delays no read from a disk. */
  private CompletableFuture<Answer<Page>> search(ReadRequest request) {
    PageSearch search =
        new PageSearch(request, slots.find(request.getSlot()), holdings, store, context.pool());
    Answer<Page> inMemory = search.fromMemory();
    if (inMemory != null) {
      return CompletableFuture.completedFuture(inMemory);
    }
    long startedAt = context.now();
    return CompletableFuture.supplyAsync(search::fromDisks, context.platform().readers())
        .thenCompose(
            onDisk ->
                onDisk == null
                    ? CompletableFuture.supplyAsync(search::fromAnywhere, store.lane())
                    : CompletableFuture.completedFuture(onDisk))
        .thenApply(
            page -> {
              fetches.record(startedAt, page.body().length());
              return page;
            });
  }

  private List<Interval> readable(SlotId id) {
    Slot slot = slots.find(id);
    return slot == null
        ? List.of()
        : slot.segments().stream().filter(Reads::isReadable).map(HeldSegment::interval).toList();
  }

  private List<Interval> withStored(SlotId slot, List<Interval> own) {
    try {
      return Stream.concat(own.stream(), store.intact(slot).stream()).toList();
    } catch (IOException e) {
      throw storeFailed(e);
    }
  }

  private static boolean isReadable(HeldSegment segment) {
    Copy copy = segment.borrow();
    if (copy == null) {
      return false;
    }
    try {
      return !(copy instanceof Copy.OnDisk onDisk && onDisk.file().isGone());
    } finally {
      copy.release();
    }
  }
}
