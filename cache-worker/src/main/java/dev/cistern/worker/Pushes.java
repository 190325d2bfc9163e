package dev.cistern.worker;

import dev.cistern.core.format.Batch;
import dev.cistern.core.model.Addresses;
import dev.cistern.core.model.CisternException;
import dev.cistern.core.model.Ids;
import dev.cistern.core.model.Ranges;
import dev.cistern.core.rpc.WorkerRpcs;
import dev.cistern.core.wire.Address;
import dev.cistern.core.wire.Empty;
import dev.cistern.core.wire.ErrorCode;
import dev.cistern.core.wire.PushRequest;
import dev.cistern.core.wire.PushResponse;
import dev.cistern.core.wire.ReplicateRequest;
import dev.cistern.core.wire.SlotId;
import dev.cistern.worker.log.HeldSegment;
import dev.cistern.worker.log.Slot;
import dev.cistern.worker.log.Slots;
import dev.cistern.worker.runtime.Context;
import dev.cistern.worker.tier.Holdings;
import dev.cistern.worker.tier.Sealer;
import io.netty.buffer.ByteBuf;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;

/** Appends batches to logs, as a primary or as a replica. */
final class Pushes {
  private final Context context;
  private final Slots slots;
  private final Sealer sealer;
  private final Holdings holdings;
  private long pushedBytes;

  Pushes(Context context, Slots slots, Sealer sealer, Holdings holdings) {
    this.context = context;
    this.slots = slots;
    this.sealer = sealer;
    this.holdings = holdings;
  }

  CompletableFuture<PushResponse> push(PushRequest request, ByteBuf body) {
    return withBatch(request.getSlot(), body, this::lead);
  }

  CompletableFuture<Empty> replicate(ReplicateRequest request, ByteBuf body) {
    context.owner().execute(() -> hearPrimary(request));
    return body.isReadable()
        ? withBatch(request.getSlot(), body, (slot, batch) -> follow(slot, batch, request))
        : CompletableFuture.completedFuture(Empty.getDefaultInstance());
  }

  /** Sends producers on to a successor. What the slot holds stays. */
  void close(Slot slot) {
    slot.close();
    sealer.cut(slot);
  }

  long pushedBytes() {
    return pushedBytes;
  }

  /** Checks the batch on the caller's thread, so that the owner's step is short. */
  private <R> CompletableFuture<R> withBatch(
      SlotId id, ByteBuf body, BiFunction<Slot, Batch, CompletableFuture<R>> step) {
    Slot slot = slots.find(id);
    if (slot == null || slot.isRecovered()) {
      throw split(id, "is not open on this worker");
    }
    Batch batch = Batch.verify(body, slot.salt(), slot.partitions());
    body.retain();
    return context
        .owner()
        .start(
            () -> {
              try {
                return step.apply(slot, batch);
              } finally {
                body.release();
              }
            });
  }

  private CompletableFuture<PushResponse> lead(Slot slot, Batch batch) {
    if (!slot.isOpen() || slot.follows()) {
      if (slot.markRefused()) {
        context.tally().splits.increment();
      }
      throw split(slot.id(), "is closed");
    }
    Slot.Receipt receipt = slot.receipt(batch);
    if (receipt != null && batch.sequence() <= receipt.sequence()) {
      return receipt.answer();
    }
    PushResponse response =
        PushResponse.newBuilder()
            .setPosition(append(slot, batch))
            .setOffloaded(slot.watermark())
            .build();
    CompletableFuture<PushResponse> answer =
        slot.replica()
            .map(replica -> pass(slot, replica, batch, response))
            .orElseGet(() -> CompletableFuture.completedFuture(response));
    slot.remember(batch, answer);
    if (slot.length() >= context.limits().split()) {
      close(slot);
    }
    return answer;
  }

  private CompletableFuture<PushResponse> pass(
      Slot slot, Address replica, Batch batch, PushResponse response) {
    ReplicateRequest request =
        ReplicateRequest.newBuilder()
            .setSlot(slot.id())
            .setPosition(response.getPosition())
            .setOffloaded(response.getOffloaded())
            .build();
    return context
        .platform()
        .network()
        .call(replica, WorkerRpcs.REPLICATE, request, batch.bytes().retainedDuplicate())
        .handle(
            (copied, error) -> {
              if (error == null) {
                return response;
              }
              context.owner().execute(() -> close(slot));
              String cause = CisternException.of(error).getMessage();
              throw split(slot.id(), "lost its replica " + Addresses.text(replica) + ": " + cause);
            });
  }

  /** Both copies give each batch the same position, so a gap ends the replica. */
  private CompletableFuture<Empty> follow(Slot slot, Batch batch, ReplicateRequest request) {
    if (request.getPosition() > slot.last()) {
      if (!slot.isOpen() || !slot.follows() || request.getPosition() != slot.last() + 1) {
        close(slot);
        throw split(slot.id(), "takes no more copies");
      }
      append(slot, batch);
    }
    return CompletableFuture.completedFuture(Empty.getDefaultInstance());
  }

  private long append(Slot slot, Batch batch) {
    pushedBytes += batch.blockBytes();
    return sealer.append(slot, batch);
  }

  private void hearPrimary(ReplicateRequest request) {
    Slot slot = slots.find(request.getSlot());
    if (slot != null) {
      slot.hearPrimary();
      if (slot.markStored(Ranges.interval(1, request.getOffloaded()))) {
        discardStored(slot);
      }
    }
  }

  private void discardStored(Slot slot) {
    if (slot.last() <= slot.watermark()) {
      sealer.cut(slot);
    }
    for (HeldSegment segment : slot.segmentsUpTo(slot.watermark())) {
      if (segment.interval().getLast() <= slot.watermark()) {
        holdings.remove(segment);
      }
    }
  }

  private static CisternException split(SlotId slot, String reason) {
    return new CisternException(ErrorCode.HARD_SPLIT, "Slot " + Ids.text(slot) + " " + reason);
  }
}
