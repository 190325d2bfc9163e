package dev.cistern.client.read;

import dev.cistern.client.link.Adopters;
import dev.cistern.client.link.StoreAccess;
import dev.cistern.client.link.Suspects;
import dev.cistern.core.wire.Address;
import dev.cistern.core.wire.ReadPlan;
import dev.cistern.core.wire.SlotId;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;

/** One round over the copies of a slot: its replicas in turn, then adopters, then the store. */
final class Sources {
  private static final int STORE_TRIES = 2;

  private final ReadPlan plan;
  private final SlotId slot;
  private final List<Address> owners;
  private final Suspects suspects;
  private final boolean trustsSuspects;
  private final Deque<Source> left = new ArrayDeque<>();
  private boolean hasFallbacks;

  /** A worker, or with none the store itself. */
  record Source(Optional<Address> worker) {}

  /**
   * Starts a round.
   *
   * @param trustsSuspects whether to try even workers thought dead, as a last resort
   */
  Sources(
      ReadPlan plan,
      SlotId slot,
      List<Address> owners,
      int tries,
      Suspects suspects,
      boolean trustsSuspects) {
    this.plan = plan;
    this.slot = slot;
    this.owners = owners;
    this.suspects = suspects;
    this.trustsSuspects = trustsSuspects;
    this.hasFallbacks = StoreAccess.exists(plan.getStore());
    for (int round = 0; round < tries; round++) {
      owners.forEach(this::add);
    }
  }

  /** The source to use, which stays the same until it fails; nothing once all have. */
  Optional<Source> current() {
    while (true) {
      if (left.isEmpty() && hasFallbacks) {
        addFallbacks();
      }
      if (left.isEmpty() || left.element().worker().filter(this::isSkipped).isEmpty()) {
        return Optional.ofNullable(left.peek());
      }
      left.remove();
    }
  }

  /** Moves on, and returns whether the failed source has had its last try. */
  boolean fail() {
    Source failed = left.remove();
    return !left.contains(failed);
  }

  private void addFallbacks() {
    hasFallbacks = false;
    Adopters.of(slot, plan.getWorkersList(), w -> !owners.contains(w) && !isSkipped(w))
        .forEach(this::add);
    for (int round = 0; round < STORE_TRIES; round++) {
      left.add(new Source(Optional.empty()));
    }
  }

  private void add(Address worker) {
    left.add(new Source(Optional.of(worker)));
  }

  private boolean isSkipped(Address worker) {
    return !trustsSuspects && suspects.contains(worker);
  }
}
