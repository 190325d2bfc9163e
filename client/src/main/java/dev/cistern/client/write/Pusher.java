package dev.cistern.client.write;

import static dev.cistern.core.wire.ErrorCode.CORRUPT;
import static dev.cistern.core.wire.ErrorCode.HARD_SPLIT;
import static dev.cistern.core.wire.ErrorCode.UNREACHABLE;

import dev.cistern.client.link.LifecycleClient;
import dev.cistern.client.link.Links;
import dev.cistern.core.format.Batch;
import dev.cistern.core.model.CisternException;
import dev.cistern.core.model.Ids;
import dev.cistern.core.rpc.LifecycleRpcs;
import dev.cistern.core.rpc.WorkerRpcs;
import dev.cistern.core.time.Retries;
import dev.cistern.core.wire.Assignment;
import dev.cistern.core.wire.ErrorCode;
import dev.cistern.core.wire.PushRequest;
import dev.cistern.core.wire.ReviveRequest;
import dev.cistern.core.wire.ShuffleKey;
import dev.cistern.core.wire.SlotId;
import dev.cistern.core.wire.SlotLocation;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListMap;

/**
 * Pushes an attempt's batches to workers. Each range has one batch in flight and moves only to
 * later slots, so its batches lie in order however often they are resent.
 */
final class Pusher implements Destination {
  private final Links links;
  private final LifecycleClient manager;
  private final ShuffleKey shuffle;
  private final Retries retries;
  private final List<Lane> lanes;
  private final Backlog backlog = new Backlog();
  private final Map<Long, Long> lastPositions = new ConcurrentSkipListMap<>();

  private static final class Lane {
    volatile SlotLocation slot;
    // Used by the writing thread alone. Never fails, so that each batch gets its turn to be freed.
    CompletableFuture<?> last = CompletableFuture.completedFuture(null);

    Lane(SlotLocation slot) {
      this.slot = slot;
    }
  }

  Pusher(Links links, LifecycleClient manager, Assignment assignment) {
    this.links = links;
    this.manager = manager;
    this.shuffle = assignment.getShuffle();
    this.retries = links.retrying(UNREACHABLE, HARD_SPLIT, CORRUPT);
    this.lanes = assignment.getSlotsList().stream().map(Lane::new).toList();
  }

  @Override
  public void send(int range, Batch batch) {
    Lane lane = lanes.get(range);
    int held = batch.bytes().capacity();
    backlog.add(held);
    lane.last =
        lane.last
            .thenCompose(previous -> retries.run(() -> push(lane, batch)))
            .handle(
                (acknowledged, error) -> {
                  if (error != null) {
                    backlog.fail(error);
                  }
                  batch.bytes().release();
                  backlog.add(-held);
                  return held;
                });
  }

  @Override
  public CompletableFuture<Void> drainTo(long bytes) {
    return backlog.atMost(bytes);
  }

  @Override
  public Map<Long, Long> lastPositions() {
    return lastPositions;
  }

  @Override
  public void abort() {
    backlog.fail(aborted());
  }

  private CompletableFuture<Void> push(Lane lane, Batch batch) {
    if (backlog.hasFailed()) {
      return CompletableFuture.failedFuture(aborted());
    }
    SlotLocation slot = lane.slot;
    SlotId id = Ids.slot(shuffle, slot.getNumber());
    PushRequest request = PushRequest.newBuilder().setSlot(id).build();
    return links
        .network()
        .call(slot.getWorkers(0), WorkerRpcs.PUSH, request, batch.bytes().retainedDuplicate())
        .thenAccept(ack -> lastPositions.put(slot.getNumber(), ack.getPosition()))
        .exceptionallyCompose(error -> revive(lane, id, CisternException.of(error)));
  }

  /** Moves the lane to a later slot, then fails so that the batch is sent again. */
  private CompletableFuture<Void> revive(Lane lane, SlotId slot, CisternException failure) {
    if (!retries.codes().contains(failure.code()) || backlog.hasFailed()) {
      throw failure;
    }
    ReviveRequest request =
        ReviveRequest.newBuilder()
            .setSlot(slot)
            .setUnreachable(failure.code() == UNREACHABLE)
            .build();
    return manager
        .call(LifecycleRpcs.REVIVE, request)
        .thenAccept(
            successor -> {
              lane.slot = successor;
              throw failure;
            });
  }

  static CisternException aborted() {
    return new CisternException(ErrorCode.RELEASED, "The attempt was given up");
  }
}
