package dev.cistern.client.write;

import dev.cistern.client.link.LifecycleClient;
import dev.cistern.client.link.Links;
import dev.cistern.core.format.BatchBuilder;
import dev.cistern.core.format.Blocks;
import dev.cistern.core.format.Origin;
import dev.cistern.core.model.Ids;
import dev.cistern.core.model.Ranges;
import dev.cistern.core.rpc.LifecycleRpcs;
import dev.cistern.core.wire.Assignment;
import dev.cistern.core.wire.AttemptReport;
import dev.cistern.core.wire.BeginRequest;
import dev.cistern.core.wire.Range;
import dev.cistern.core.wire.SlotLocation;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * One attempt from its start to mapper end: numbers its blocks, packs them into batches, and
 * reports where they went. Never blocks. For one thread.
 */
public final class Attempt implements AutoCloseable {
  private static final int BATCH_BYTES = 2 << 20;

  private final Links links;
  private final LifecycleClient manager;
  private final AttemptSpec spec;
  private final CompletableFuture<Route> route;
  private final int[] ordinals;
  private final long[] partitionBytes;
  private @Nullable BatchBuilder batch;
  private int range;
  private @Nullable CompletableFuture<?> ended;
  private boolean closed;

  private static final class Route {
    final Assignment assignment;
    final Origin origin;
    final Destination destination;
    final int[] sequences;

    Route(Assignment assignment, Origin origin, Destination destination) {
      this.assignment = assignment;
      this.origin = origin;
      this.destination = destination;
      this.sequences = new int[assignment.getSlotsCount()];
    }
  }

  /** Asks for slots at once, so that the answer is there before the first arena is full. */
  public Attempt(Links links, LifecycleClient manager, AttemptSpec spec) {
    this.links = links;
    this.manager = manager;
    this.spec = spec;
    this.ordinals = new int[spec.partitions()];
    this.partitionBytes = new long[spec.partitions()];
    BeginRequest request =
        BeginRequest.newBuilder()
            .setApplication(links.application())
            .setShuffle(spec.shuffle())
            .setProducers(spec.producers())
            .setPartitions(spec.partitions())
            .setProducer(spec.producer())
            .setAttempt(spec.attempt())
            .build();
    this.route =
        manager
            .call(LifecycleRpcs.BEGIN, request)
            .thenApply(assignment -> route(links, manager, spec, assignment));
  }

  public AttemptSpec spec() {
    return spec;
  }

  /** Must have completed before anything is added, flushed or ended. */
  public CompletableFuture<?> begun() {
    return route;
  }

  /**
   * Adds a block. Between flushes, partitions must not decrease.
   *
   * @param bytesToCome a guess at this payload and those up to the next flush, to size buffers
   */
  public void add(int partition, byte[] payload, int length, int bytesToCome) {
    Route to = route.join();
    List<SlotLocation> slots = to.assignment.getSlotsList();
    if (!Ranges.contains(slots.get(range).getPartitions(), partition)) {
      send();
      while (!Ranges.contains(slots.get(range).getPartitions(), partition)) {
        range++;
      }
    } else if (batch != null && !batch.hasRoomFor(length)) {
      send();
    }
    if (batch == null) {
      Range partitions = slots.get(range).getPartitions();
      long blocksHere = (long) partitions.getEnd() - partition;
      long bytesHere = bytesToCome * blocksHere / (spec.partitions() - partition);
      long guess = bytesHere + bytesHere / 8 + blocksHere * Blocks.HEADER_BYTES;
      int capacity = Math.max(BatchBuilder.sizeFor(length), (int) Math.min(BATCH_BYTES, guess));
      batch = new BatchBuilder(links.pool().allocate(capacity), to.origin);
    }
    batch.add(partition, ordinals[partition]++, payload, length);
    partitionBytes[partition] += Blocks.HEADER_BYTES + length;
  }

  /** Sends the open batch. Completes when at most so many bytes wait to be acknowledged. */
  public CompletableFuture<Void> flush(long mayStayQueued) {
    send();
    range = 0;
    return route.join().destination.drainTo(mayStayQueued);
  }

  /** Mapper end, once every batch is acknowledged. */
  public CompletableFuture<?> end() {
    Route to = route.join();
    ended =
        flush(0)
            .thenCompose(
                acknowledged -> {
                  AttemptReport.Builder report = report().setShuffle(to.assignment.getShuffle());
                  to.destination
                      .lastPositions()
                      .forEach((slot, position) -> report.addSlots(slot).addPositions(position));
                  return manager.call(LifecycleRpcs.END, report.build());
                });
    return ended;
  }

  /** The stored size of each partition, block headers included. */
  public long[] partitionBytes() {
    return partitionBytes;
  }

  /** Unless the attempt has ended: drops what is unsent, and tells the lifecycle manager. */
  @Override
  public void close() {
    if (closed || (ended != null && ended.isDone() && !ended.isCompletedExceptionally())) {
      return;
    }
    closed = true;
    if (batch != null) {
      batch.discard();
      batch = null;
    }
    route.thenAccept(to -> to.destination.abort());
    manager.tell(
        LifecycleRpcs.ABORT,
        report().setShuffle(Ids.shuffle(links.application(), spec.shuffle(), 0)).build());
  }

  private void send() {
    if (batch != null) {
      Route to = route.join();
      BatchBuilder full = batch;
      batch = null;
      to.destination.send(range, full.build(to.sequences[range]++));
    }
  }

  private AttemptReport.Builder report() {
    return AttemptReport.newBuilder().setProducer(spec.producer()).setAttempt(spec.attempt());
  }

  private static Route route(
      Links links, LifecycleClient manager, AttemptSpec spec, Assignment assignment) {
    Origin origin =
        new Origin(Blocks.salt(assignment.getShuffle()), spec.producer(), spec.attempt());
    Destination destination =
        assignment.getSlots(0).getWorkersCount() == 0
            ? new Uploader(links, assignment)
            : new Pusher(links, manager, assignment);
    return new Route(assignment, origin, destination);
  }
}
