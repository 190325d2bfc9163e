package dev.cistern.client.lifecycle;

import com.google.protobuf.ByteString;
import dev.cistern.core.model.CisternException;
import dev.cistern.core.model.Ids;
import dev.cistern.core.rpc.Rpc;
import dev.cistern.core.wire.AttemptReport;
import dev.cistern.core.wire.Chain;
import dev.cistern.core.wire.ErrorCode;
import dev.cistern.core.wire.PlannedSlot;
import dev.cistern.core.wire.ReadPlan;
import dev.cistern.core.wire.ShuffleKey;
import dev.cistern.core.wire.SlotId;
import dev.cistern.core.wire.SlotLocation;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/**
 * What is true of one shuffle: its slots, how far each must be read, and which attempts are whole.
 * Only the lifecycle manager's thread uses it, except for {@link #isReadable} and {@link #lost}.
 */
public final class ShuffleLedger {
  private final ShuffleKey key;
  private final int producers;
  private final int partitions;
  private final Map<Long, Slot> slots = new LinkedHashMap<>();
  // Reports stay encoded, at a few bytes a slot: only a cut ever reads them again.
  private final Map<Long, ByteString> ended = new ConcurrentHashMap<>();
  private final Set<Long> lost = ConcurrentHashMap.newKeySet();
  private final BitSet endedProducers = new BitSet();

  private static final class Slot {
    final SlotLocation location;
    long high;
    long cut = Long.MAX_VALUE;

    Slot(SlotLocation location) {
      this.location = location;
    }
  }

  ShuffleLedger(ShuffleKey key, int producers, int partitions) {
    this.key = key;
    this.producers = producers;
    this.partitions = partitions;
  }

  ShuffleKey key() {
    return key;
  }

  int producers() {
    return producers;
  }

  int partitions() {
    return partitions;
  }

  SlotId id(SlotLocation slot) {
    return Ids.slot(key, slot.getNumber());
  }

  /** Slots of one range must be added in the order in which producers move through them. */
  void add(SlotLocation location) {
    slots.putIfAbsent(location.getNumber(), new Slot(location));
  }

  List<SlotLocation> slots() {
    return slots.values().stream().map(slot -> slot.location).toList();
  }

  SlotLocation location(long number) {
    return slot(number).location;
  }

  long high(long number) {
    return slot(number).high;
  }

  boolean isCut(long number) {
    return slot(number).cut != Long.MAX_VALUE;
  }

  /** Whether the attempt has ended and lost nothing since. Any thread may ask. */
  boolean isReadable(long attempt) {
    return ended.containsKey(attempt);
  }

  /** The attempts that had ended when a cut took some of their batches. Any thread may ask. */
  Set<Long> lost() {
    return Set.copyOf(lost);
  }

  /** Whether each producer has had an attempt end. */
  boolean isComplete() {
    return endedProducers.cardinality() == producers;
  }

  /** Records a mapper end, and returns false if it is a repeat. */
  boolean end(AttemptReport report) {
    if (report.getSlotsCount() != report.getPositionsCount()
        || Integer.compareUnsigned(report.getProducer(), producers) >= 0) {
      throw new CisternException(ErrorCode.INVALID, "Malformed report of an attempt");
    }
    if (reachesPastCut(report)) {
      throw new CisternException(
          ErrorCode.ATTEMPT_LOST,
          "Batches of attempt " + report.getAttempt() + " were lost with a worker");
    }
    for (int i = 0; i < report.getSlotsCount(); i++) {
      Slot slot = slot(report.getSlots(i));
      slot.high = Math.max(slot.high, report.getPositions(i));
    }
    endedProducers.set(report.getProducer());
    ByteString encoded = report.toBuilder().clearShuffle().build().toByteString();
    return ended.put(report.getAttempt(), encoded) == null;
  }

  /** Ends logs for good at what survives of them, and returns how many ended attempts are lost. */
  int cut(Map<Long, Long> survivingBySlot) {
    survivingBySlot.forEach(
        (number, surviving) -> {
          Slot slot = slot(number);
          slot.cut = Math.min(slot.cut, surviving);
          slot.high = Math.min(slot.high, slot.cut);
        });
    int before = ended.size();
    ended.forEach(
        (attempt, encoded) -> {
          if (reachesPastCut(Rpc.parse(AttemptReport.parser(), encoded.toByteArray()))) {
            lost.add(attempt);
            ended.remove(attempt);
          }
        });
    return before - ended.size();
  }

  /** A slot with no worker belongs to the one attempt whose number it bears. */
  ReadPlan.Builder plan() {
    ReadPlan.Builder plan = ReadPlan.newBuilder().setShuffle(key).addAllEnded(ended.keySet());
    Map<Long, Chain.Builder> chains = new TreeMap<>();
    for (Slot slot : slots.values()) {
      if (slot.high > 0) {
        SlotLocation location = slot.location;
        boolean direct = location.getWorkersCount() == 0;
        long name = direct ? location.getNumber() : location.getPartitions().getStart();
        Chain.Builder chain = chains.computeIfAbsent(name, unused -> Chain.newBuilder());
        chain.setPartitions(location.getPartitions());
        chain.addSlots(PlannedSlot.newBuilder().setLocation(location).setHigh(slot.high));
        if (direct) {
          chain.setAttempt(location.getNumber());
        }
      }
    }
    chains.values().forEach(plan::addChains);
    return plan;
  }

  private boolean reachesPastCut(AttemptReport report) {
    for (int i = 0; i < report.getSlotsCount(); i++) {
      if (report.getPositions(i) > slot(report.getSlots(i)).cut) {
        return true;
      }
    }
    return false;
  }

  private Slot slot(long number) {
    Slot slot = slots.get(number);
    if (slot == null) {
      throw new CisternException(ErrorCode.INVALID, "The shuffle has no slot " + number);
    }
    return slot;
  }
}
