package dev.cistern.worker;

import dev.cistern.core.rpc.WorkerRpcs;
import dev.cistern.core.wire.Address;
import dev.cistern.core.wire.ProbeRequest;
import dev.cistern.worker.disk.SegmentFile;
import dev.cistern.worker.log.HeldSegment;
import dev.cistern.worker.log.Slot;
import dev.cistern.worker.log.Slots;
import dev.cistern.worker.runtime.Context;
import dev.cistern.worker.tier.Offloader;
import java.time.Duration;
import java.util.function.Consumer;

/**
 * Makes sure that a replicated slot reaches the store even if nobody notices its primary's death.
 * While some of it is not there, the primary keeps saying that it lives, and a replica that stops
 * hearing so takes over. A primary that has lost some of it asks the replica to.
 */
final class Succession {
  private static final int MISSED_SIGNS = 3;

  private final Context context;
  private final Slots slots;
  private final Offloader offloader;
  private final Consumer<Slot> takeOver;
  private long lastRound;

  Succession(Context context, Slots slots, Offloader offloader, Consumer<Slot> takeOver) {
    this.context = context;
    this.slots = slots;
    this.offloader = offloader;
    this.takeOver = takeOver;
    this.lastRound = context.now();
  }

  void tick() {
    Duration every = context.limits().segmentAge();
    if (context.platform().store().isEmpty() || !context.hasPassed(every, lastRound)) {
      return;
    }
    lastRound = context.now();
    for (Slot slot : slots.all()) {
      if (slot.last() <= slot.watermark()) {
        continue;
      }
      if (slot.follows()) {
        if (slot.missSign() > MISSED_SIGNS) {
          takeOver.accept(slot);
        }
      } else if (canOffloadNext(slot)) {
        offloader.tellReplica(slot);
      } else {
        slot.replica().ifPresent(replica -> handOver(slot, replica));
      }
    }
  }

  private void handOver(Slot slot, Address replica) {
    ProbeRequest request = ProbeRequest.newBuilder().setSlot(slot.id()).setTakeOver(true).build();
    context.platform().network().call(replica, WorkerRpcs.PROBE, request);
  }

  private static boolean canOffloadNext(Slot slot) {
    long next = slot.watermark() + 1;
    HeldSegment segment = slot.covering(next);
    if (segment == null) {
      return slot.hasTailUpTo(next);
    }
    SegmentFile file = segment.file();
    return file == null || file.disk().isHealthy() || segment.memory() != null;
  }
}
