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
import dev.cistern.worker.tier.Holdings;
import dev.cistern.worker.tier.Sealer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.LongAdder;

/** Answers reads and probes, for any slot. Any thread may call. */
public final class Reads {
  private final Context context;
  private final Slots slots;
  private final Sealer sealer;
  private final Holdings holdings;
  private final StoreCopies store;
  private final LongAdder served = new LongAdder();

  public Reads(Context context, Slots slots, Sealer sealer, Holdings holdings, StoreCopies store) {
    this.context = context;
    this.slots = slots;
    this.sealer = sealer;
    this.holdings = holdings;
    this.store = store;
  }

  public CompletableFuture<Answer<Page>> read(ReadRequest request) {
    return sealUpTo(request.getSlot(), request.getHigh())
        .thenCompose(
            ready -> {
              PageSearch search =
                  new PageSearch(
                      request, slots.find(request.getSlot()), holdings, store, context.pool());
              Answer<Page> page = search.fromMemory();
              return page == null
                  ? CompletableFuture.supplyAsync(
                      search::fromAnywhere, context.platform().readers())
                  : CompletableFuture.completedFuture(page);
            })
        .thenApply(
            page -> {
              served.add(page.body().length());
              return page;
            });
  }

  public CompletableFuture<ProbeResponse> probe(ProbeRequest request) {
    return sealUpTo(request.getSlot(), request.getHigh())
        .thenApplyAsync(
            ready -> ProbeResponse.newBuilder().setIntact(intact(request)).build(),
            context.platform().readers());
  }

  public long servedBytes() {
    return served.sum();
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

  /**
   * Own copies come first: one that is evicted meanwhile is in the store by the time it is asked.
   */
  private long intact(ProbeRequest request) {
    Slot slot = slots.find(request.getSlot());
    List<Interval> intervals = new ArrayList<>();
    if (slot != null) {
      slot.segments().stream().filter(Reads::isReadable).forEach(s -> intervals.add(s.interval()));
    }
    if (Ranges.coveredPrefix(intervals) < request.getHigh()) {
      try {
        intervals.addAll(store.intact(request.getSlot()));
      } catch (IOException e) {
        throw storeFailed(e);
      }
    }
    return Ranges.coveredPrefix(intervals);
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
