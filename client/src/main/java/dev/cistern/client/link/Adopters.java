package dev.cistern.client.link;

import dev.cistern.core.model.Addresses;
import dev.cistern.core.model.Ids;
import dev.cistern.core.wire.Address;
import dev.cistern.core.wire.SlotId;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Predicate;

/** Picks who serves a slot from the store. Everyone picks alike, so that it is cached once. */
public final class Adopters {
  private static final int COUNT = 2;

  private Adopters() {}

  /** The best candidates by rendezvous hash, the best first. */
  public static List<Address> of(SlotId slot, List<Address> workers, Predicate<Address> eligible) {
    long seed = (long) Ids.text(slot).hashCode() << 32;
    return workers.stream()
        .filter(eligible)
        .sorted(
            Comparator.comparingLong(
                worker ->
                    new SplittableRandom(seed + Addresses.text(worker).hashCode()).nextLong()))
        .limit(COUNT)
        .toList();
  }
}
