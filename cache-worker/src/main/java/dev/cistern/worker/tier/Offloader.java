package dev.cistern.worker.tier;

import dev.cistern.core.model.Ids;
import dev.cistern.core.rpc.WorkerRpcs;
import dev.cistern.core.segment.StoreLayout;
import dev.cistern.core.wire.ReplicateRequest;
import dev.cistern.worker.log.Copy;
import dev.cistern.worker.log.HeldSegment;
import dev.cistern.worker.log.Slot;
import dev.cistern.worker.runtime.Context;
import dev.cistern.worker.runtime.Lane;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Puts sealed segments into the store, oldest first, for as long as it takes. */
public final class Offloader {
  private static final Logger LOG = LoggerFactory.getLogger(Offloader.class);
  private static final int MAX_UPLOADS = 4;
  // A shuffle that is read and released within this time costs no request.
  private static final Duration SMALL_DELAY = Duration.ofSeconds(3);
  private static final long SMALL_BYTES = 4 << 20;
  private static final Duration RETRY_PAUSE = Duration.ofSeconds(1);

  private final Context context;
  private final Holdings holdings;
  private final Upload upload;
  private final Executor deletes;
  private final ArrayDeque<HeldSegment> small = new ArrayDeque<>();
  private final ArrayDeque<HeldSegment> ready = new ArrayDeque<>();
  private final List<HeldSegment> unreadable = new ArrayList<>();
  // For each slot that may have objects: completes when its uploads so far are over, with false
  // if one failed, since its object may yet appear.
  private final Map<Slot, CompletableFuture<Boolean>> uploads = new HashMap<>();
  private int running;
  private boolean failing;
  private long failedAt;
  private long offloadedBytes;

  public Offloader(Context context, Holdings holdings, Upload upload) {
    this.context = context;
    this.holdings = holdings;
    this.upload = upload;
    this.deletes = new Lane(context.platform().background(), MAX_UPLOADS);
  }

  /** Takes a sealed segment, unless it is a replica's or there is no store. */
  public void add(HeldSegment segment) {
    if (context.platform().store().isPresent() && !segment.slot().follows()) {
      (segment.bytes() < Math.min(SMALL_BYTES, context.limits().segment()) ? small : ready)
          .add(segment);
    }
  }

  /** Makes a replica offload what its primary did not. */
  public void takeOver(Slot slot) {
    if (slot.follows()) {
      slot.stopFollowing();
      slot.segments().stream().filter(segment -> segment.sealed().isDone()).forEach(this::add);
    }
  }

  /** Sends the watermark, below which the replica need keep nothing. */
  public void tellReplica(Slot slot) {
    ReplicateRequest news =
        ReplicateRequest.newBuilder().setSlot(slot.id()).setOffloaded(slot.watermark()).build();
    slot.replica()
        .ifPresent(to -> context.platform().network().call(to, WorkerRpcs.REPLICATE, news));
  }

  public void tick() {
    ready.addAll(unreadable);
    unreadable.clear();
  }

  /** In a hurry, small segments do not wait. */
  public void startUploads(boolean hurry) {
    while (!small.isEmpty() && (hurry || context.hasPassed(SMALL_DELAY, small.element().cutAt()))) {
      ready.add(small.remove());
    }
    while (!ready.isEmpty() && mayStart()) {
      start(ready.remove());
    }
  }

  /** Whether all is offloaded that can be read. */
  public boolean isIdle() {
    return running == 0 && ready.isEmpty() && small.isEmpty();
  }

  public boolean isFailing() {
    return failing;
  }

  public long offloadedBytes() {
    return offloadedBytes;
  }

  /** Deletes a released slot's objects after its last upload, and says if none can be left. */
  public CompletableFuture<Boolean> delete(Slot slot) {
    ready.removeIf(HeldSegment::isGone);
    CompletableFuture<Boolean> over = uploads.remove(slot);
    if (over == null) {
      return CompletableFuture.completedFuture(!slot.isRecovered());
    }
    CompletableFuture<Boolean> clean = new CompletableFuture<>();
    over.thenAccept(
        certain ->
            context.work(
                deletes,
                () -> {
                  store().store().deletePrefix(store().prefix(slot.id()));
                  return certain && !slot.isRecovered();
                },
                clean::complete,
                error -> {
                  LOG.warn("Could not delete slot {}: {}", Ids.text(slot.id()), error.toString());
                  clean.complete(false);
                }));
    return clean;
  }

  private boolean mayStart() {
    return failing
        ? running == 0 && context.hasPassed(RETRY_PAUSE, failedAt)
        : running < MAX_UPLOADS;
  }

  private void start(HeldSegment segment) {
    Copy copy = segment.borrow();
    if (copy == null) {
      if (!segment.isGone()) {
        unreadable.add(segment);
      }
      return;
    }
    CompletableFuture<Boolean> over = new CompletableFuture<>();
    uploads.merge(
        segment.slot(), over, (earlier, next) -> earlier.thenCombine(next, Boolean::logicalAnd));
    running++;
    Runnable end =
        () -> {
          running--;
          copy.release();
        };
    context.work(
        () -> upload.run(store(), copy),
        stored -> {
          end.run();
          over.complete(true);
          if (stored) {
            succeed(segment);
          } else {
            unreadable.add(segment);
          }
        },
        error -> {
          end.run();
          over.complete(false);
          fail(segment, error);
        });
  }

  private void succeed(HeldSegment segment) {
    if (failing) {
      LOG.info("The store works again");
    }
    failing = false;
    offloadedBytes += segment.bytes();
    if (!segment.isGone()) {
      context.tally().of(segment.slot().id().getShuffle()).countWrite(segment.bytes());
      holdings.markOffloaded(segment);
      holdings.makeDiskRoom(context.limits().segment());
    }
    segment.slot().countStored(segment.bytes());
    if (segment.slot().markStored(segment.interval())) {
      tellReplica(segment.slot());
    }
  }

  private void fail(HeldSegment segment, Throwable error) {
    if (!failing) {
      LOG.warn("Offload is delayed, because the store fails: {}", error.toString());
    }
    failing = true;
    failedAt = context.now();
    ready.add(segment);
  }

  private StoreLayout store() {
    return context.platform().store().orElseThrow();
  }
}
