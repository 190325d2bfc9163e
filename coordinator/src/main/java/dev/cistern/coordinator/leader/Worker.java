package dev.cistern.coordinator.leader;

import dev.cistern.core.wire.Address;
import dev.cistern.core.wire.WorkerReport;
import dev.cistern.core.wire.WorkerRule;
import dev.cistern.core.wire.WorkerStatus;
import dev.cistern.core.wire.WorkerStatus.State;
import java.util.HashSet;
import java.util.Set;
import java.util.TreeSet;

/** What a leader knows of one worker: its last report, and what operators have said of it. */
final class Worker {
  private WorkerReport report;
  private WorkerRule rule = WorkerRule.getDefaultInstance();
  private Set<String> tags = Set.of();
  private long heardAt;
  private int takenSinceReport;

  /** The {@link Placer} serves the worker whose turn is lowest. */
  long turn;

  Worker(WorkerReport report) {
    this.report = report;
  }

  void hear(WorkerReport latest, long now) {
    report = latest;
    heardAt = now;
    takenSinceReport = 0;
  }

  void obey(WorkerRule latest) {
    rule = latest;
    tags = new HashSet<>(report.getTagsList());
    tags.addAll(rule.getTagsList());
  }

  Address address() {
    return report.getAddress();
  }

  WorkerReport report() {
    return report;
  }

  long heardAt() {
    return heardAt;
  }

  Set<String> tags() {
    return tags;
  }

  State state() {
    if (report.getLeaving()) {
      return State.LEAVING;
    }
    return switch (rule.getMode()) {
      case INCLUDED -> report.getAcceptsSlots() ? State.ACTIVE : State.FULL;
      case DRAIN ->
          report.getDraining() && report.getUnoffloadedBytes() == 0
              ? State.DRAINED
              : State.DRAINING;
      case EXCLUDED, UNRECOGNIZED -> State.EXCLUDED;
    };
  }

  boolean isInService() {
    return rule.getMode() == WorkerRule.Mode.INCLUDED;
  }

  /** Whether others have filled it, and it would make room for this tenant. */
  boolean yieldsTo(String tenant) {
    return state() == State.FULL
        && report.getCrowdedByCount() > 0
        && !report.getCrowdedByList().contains(tenant);
  }

  long slotCount(long slotBytes) {
    long count = 0;
    for (int disk = 0; disk < report.getUsableByDiskCount(); disk++) {
      count += report.getUsableByDisk(disk) / slotBytes;
    }
    return count;
  }

  long freeSlots(long slotBytes) {
    return Math.max(0, slotCount(slotBytes) - report.getSlots() - takenSinceReport);
  }

  /** Counts until the next report, which includes it. */
  void takeSlot() {
    takenSinceReport++;
  }

  WorkerStatus status(long slotBytes) {
    return WorkerStatus.newBuilder()
        .setAddress(address())
        .setState(state())
        .addAllTags(new TreeSet<>(tags))
        .setSlotCount(slotCount(slotBytes))
        .setFreeSlots(freeSlots(slotBytes))
        .build();
  }
}
