package dev.cistern.client.write;

import dev.cistern.client.link.Links;
import dev.cistern.core.format.Batch;
import dev.cistern.core.model.Ids;
import dev.cistern.core.segment.MemoryBytes;
import dev.cistern.core.segment.Segment;
import dev.cistern.core.segment.SegmentIndex;
import dev.cistern.core.segment.SegmentWriter;
import dev.cistern.core.wire.Assignment;
import dev.cistern.core.wire.ErrorCode;
import dev.cistern.core.wire.Range;
import dev.cistern.core.wire.SlotId;
import dev.cistern.core.wire.StoreLocation;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** Direct mode: seals an attempt's batches into segments, and puts those into the store. */
final class Uploader implements Destination {
  private final Links links;
  private final StoreLocation store;
  private final SlotId slot;
  private final Range partitions;
  private final Backlog backlog = new Backlog();
  private final List<Batch> unsealed = new ArrayList<>();
  private long unsealedBytes;
  private long sealedUpTo;
  // Never fails: the backlog carries the failure.
  private CompletableFuture<?> uploads = CompletableFuture.completedFuture(null);

  Uploader(Links links, Assignment assignment) {
    this.links = links;
    this.store = assignment.getStore();
    this.slot = Ids.slot(assignment.getShuffle(), assignment.getSlots(0).getNumber());
    this.partitions = assignment.getSlots(0).getPartitions();
  }

  @Override
  public synchronized void send(int range, Batch batch) {
    unsealed.add(batch);
    unsealedBytes += batch.bytes().capacity();
    backlog.add(batch.bytes().capacity());
  }

  @Override
  public synchronized CompletableFuture<Void> drainTo(long bytes) {
    // Half the allowance fills while the other half uploads.
    if (unsealedBytes > bytes / 2) {
      upload(seal());
    }
    return backlog.atMost(bytes);
  }

  @Override
  public synchronized Map<Long, Long> lastPositions() {
    return sealedUpTo == 0 ? Map.of() : Map.of(slot.getNumber(), sealedUpTo);
  }

  @Override
  public synchronized void abort() {
    backlog.fail(Pusher.aborted());
    releaseUnsealed();
    if (sealedUpTo > 0) {
      uploads.thenCompose(
          stopped -> links.store().perform(store, in -> in.store().deletePrefix(in.prefix(slot))));
    }
  }

  private Segment seal() {
    MemoryBytes bytes = new MemoryBytes(links.pool(), SegmentWriter.dataLength(unsealed));
    try {
      SegmentIndex index = SegmentWriter.write(slot, partitions, sealedUpTo + 1, unsealed, bytes);
      sealedUpTo = index.interval().getLast();
      backlog.add(index.dataLength());
      releaseUnsealed();
      return new Segment(index, bytes);
    } catch (IOException e) {
      bytes.release();
      throw new UncheckedIOException(e);
    }
  }

  private void upload(Segment segment) {
    uploads =
        uploads
            .thenCompose(previous -> links.retrying(ErrorCode.STORE_FAILED).run(() -> put(segment)))
            .handle(
                (stored, error) -> {
                  if (error != null) {
                    backlog.fail(error);
                  }
                  ((MemoryBytes) segment.bytes()).release();
                  backlog.add(-segment.index().dataLength());
                  return slot;
                });
  }

  private CompletableFuture<Void> put(Segment segment) {
    return backlog.hasFailed()
        ? CompletableFuture.failedFuture(Pusher.aborted())
        : links.store().perform(store, in -> in.put(segment));
  }

  private void releaseUnsealed() {
    unsealed.forEach(batch -> batch.bytes().release());
    unsealed.clear();
    backlog.add(-unsealedBytes);
    unsealedBytes = 0;
  }
}
