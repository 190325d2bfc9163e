package dev.cistern.worker.tier;

import dev.cistern.core.format.Batch;
import dev.cistern.core.segment.MemoryBytes;
import dev.cistern.core.segment.SegmentIndex;
import dev.cistern.core.segment.SegmentWriter;
import dev.cistern.worker.disk.Disks;
import dev.cistern.worker.disk.SegmentFile;
import dev.cistern.worker.log.Copy;
import dev.cistern.worker.log.HeldSegment;
import dev.cistern.worker.log.Slot;
import dev.cistern.worker.runtime.Context;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Cuts slots' tails, and regroups them into memory while there is room and into files after. */
public final class Sealer {
  private static final Logger LOG = LoggerFactory.getLogger(Sealer.class);
  // Regrouping this much is quicker than waking another thread.
  private static final int INLINE_BYTES = 256 << 10;

  private final Context context;
  private final Disks disks;
  private final Holdings holdings;
  private final Consumer<HeldSegment> onSealed;
  // Oldest tail first.
  private final Set<Slot> withTails = new LinkedHashSet<>();
  private final ArrayDeque<HeldSegment> waiting = new ArrayDeque<>();
  private long unsealedBytes;
  private long promisedMemory;
  private boolean resting;

  public Sealer(Context context, Disks disks, Holdings holdings, Consumer<HeldSegment> onSealed) {
    this.context = context;
    this.disks = disks;
    this.holdings = holdings;
    this.onSealed = onSealed;
  }

  /** Retains the batch, and returns its position. */
  public long append(Slot slot, Batch batch) {
    long position = slot.append(batch, context.now());
    withTails.add(slot);
    if (slot.tailBytes() >= context.limits().segment()) {
      cut(slot);
    }
    return position;
  }

  /** Starts to seal the slot's tail, if it has one. */
  public void cut(Slot slot) {
    if (withTails.remove(slot)) {
      HeldSegment segment = slot.cut(holdings.nextSerial(), context.now());
      unsealedBytes += segment.bytes();
      waiting.add(segment);
    }
  }

  /** Completes once every position up to this one is in a sealed segment, or lost. */
  public CompletableFuture<Void> sealUpTo(Slot slot, long position) {
    if (slot.hasTailUpTo(position)) {
      cut(slot);
    }
    return unsealedBytes == 0
        ? CompletableFuture.completedFuture(null)
        : CompletableFuture.allOf(
            slot.segmentsUpTo(position).stream()
                .map(HeldSegment::sealed)
                .toArray(CompletableFuture<?>[]::new));
  }

  public void tick() {
    resting = false;
    withTails.stream()
        .takeWhile(slot -> context.hasPassed(context.limits().segmentAge(), slot.tailSince()))
        .toList()
        .forEach(this::cut);
  }

  public void startSeals() {
    while (!resting && !waiting.isEmpty() && start(waiting.element())) {
      waiting.remove();
    }
  }

  /** What has been cut and not yet sealed. */
  public long unsealedBytes() {
    return unsealedBytes;
  }

  Optional<Slot> longestTail() {
    return withTails.stream().max(Comparator.comparingLong(Slot::tailBytes));
  }

  private boolean start(HeldSegment segment) {
    if (segment.isGone()) {
      unsealedBytes -= segment.bytes();
      return true;
    }
    long footprint = MemoryBytes.footprint(segment.bytes());
    while (!staysResident(footprint) && holdings.evictMemory()) {}
    if (!staysResident(footprint)) {
      long blocks = segment.batches().stream().mapToLong(Batch::blocks).sum();
      long length =
          SegmentWriter.maxFileLength(segment.bytes(), blocks, segment.slot().partitions());
      Optional<SegmentFile> file = disks.claim(segment.slot().id(), segment.interval(), length);
      holdings.makeDiskRoom(Math.max(length, context.limits().segment()));
      if (file.isPresent()) {
        toFile(segment, file.get());
        return true;
      }
      // With no room on a disk it goes to memory after all, to be read and offloaded from there.
      if (disks.fits(length) || promisedMemory > 0) {
        return false;
      }
    }
    toMemory(segment, footprint);
    return true;
  }

  private boolean staysResident(long footprint) {
    return context.pool().used() + promisedMemory + footprint <= context.limits().resident();
  }

  private void toMemory(HeldSegment segment, long footprint) {
    List<Batch> log = retained(segment);
    MemoryBytes bytes = new MemoryBytes(context.pool(), segment.bytes());
    Runnable over =
        () -> {
          promisedMemory -= footprint;
          release(log);
        };
    promisedMemory += footprint;
    context.work(
        segment.bytes() <= INLINE_BYTES ? Runnable::run : context.platform().background(),
        () -> regroup(segment, log, bytes),
        index -> {
          over.run();
          if (segment.isGone()) {
            bytes.release();
          } else {
            holdings.addMemory(new Copy.InMemory(segment, index, bytes));
          }
          finish(segment, index);
        },
        error -> {
          LOG.error("Could not seal a segment in memory, and will try again", error);
          over.run();
          bytes.release();
          resting = true;
          waiting.add(segment);
        });
  }

  private void toFile(HeldSegment segment, SegmentFile file) {
    List<Batch> log = retained(segment);
    file.disk()
        .write(file, sink -> regroup(segment, log, sink), () -> release(log))
        .whenComplete(
            (index, error) -> {
              if (error != null || segment.isGone()) {
                file.disk().discard(file);
                waiting.add(segment);
              } else {
                holdings.indexes().put(file, index);
                holdings.addFile(segment, file);
                finish(segment, index);
              }
            });
  }

  private void finish(HeldSegment segment, SegmentIndex index) {
    unsealedBytes -= segment.bytes();
    segment.finishSealing();
    if (!segment.isGone()) {
      onSealed.accept(segment);
      if (!segment.slot().follows()) {
        context.tally().of(index.slot().getShuffle()).countSealed(index);
      }
    }
  }

  private static SegmentIndex regroup(HeldSegment segment, List<Batch> log, SegmentWriter.Sink sink)
      throws IOException {
    Slot slot = segment.slot();
    return SegmentWriter.write(
        slot.id(), slot.partitions(), segment.interval().getFirst(), log, sink);
  }

  /** The slot may be released while another thread reads its batches. */
  private static List<Batch> retained(HeldSegment segment) {
    segment.batches().forEach(batch -> batch.bytes().retain());
    return segment.batches();
  }

  private static void release(List<Batch> log) {
    log.forEach(batch -> batch.bytes().release());
  }
}
