package dev.cistern.coordinator.leader;

import dev.cistern.core.wire.WorkerReport;

/** The average size of the slots that finished lately, learnt from workers' running totals. */
final class SlotSize {
  static final long FIRST_GUESS = 64 << 20;
  static final long SMALLEST = 1 << 20;

  // A slot's weight has fallen to a third after this many later ones.
  private static final double MEMORY_IN_SLOTS = 1_000;

  private double slots;
  private double bytes;

  /** A new leader has no earlier report, so it starts from all that each worker has seen. */
  void learn(WorkerReport earlier, WorkerReport latest) {
    long newSlots = latest.getFinishedSlots() - earlier.getFinishedSlots();
    long newBytes = latest.getFinishedSlotBytes() - earlier.getFinishedSlotBytes();
    // Totals fall when a worker restarts.
    if (newSlots > 0 && newBytes >= 0) {
      double weight = Math.min((double) newSlots, MEMORY_IN_SLOTS);
      double kept = Math.exp(-weight / MEMORY_IN_SLOTS);
      slots = slots * kept + weight;
      bytes = bytes * kept + weight * (double) newBytes / (double) newSlots;
    }
  }

  long bytes() {
    return slots == 0 ? FIRST_GUESS : Math.max(SMALLEST, Math.round(bytes / slots));
  }
}
