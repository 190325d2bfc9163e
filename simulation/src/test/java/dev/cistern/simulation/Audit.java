package dev.cistern.simulation;

import dev.cistern.core.format.Batch;
import dev.cistern.core.format.Blocks;
import dev.cistern.core.segment.StoreLayout;
import dev.cistern.core.wire.Address;
import dev.cistern.core.wire.Interval;
import dev.cistern.core.wire.PushRequest;
import dev.cistern.core.wire.PushResponse;
import dev.cistern.core.wire.ReserveRequest;
import dev.cistern.core.wire.SlotId;
import dev.cistern.testkit.fakes.FakeNetwork;
import dev.cistern.testkit.fakes.FakeNetwork.Exchange;
import dev.cistern.testkit.fakes.FakeStore;
import dev.cistern.testkit.fakes.World;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Watches messages, faults and deletes, to tell whether each loss and each delete had a cause. */
final class Audit {
  private final World world;
  private final FakeStore store;
  private final StoreLayout layout;
  private final Map<SlotId, Slot> slots = new HashMap<>();
  private final Map<Long, Map<Slot, Long>> acknowledged = new HashMap<>();
  private final Map<String, Long> firstDamaged = new HashMap<>();
  private final Set<String> deletablePrefixes = new HashSet<>();
  private final Set<String> givenUp = new HashSet<>();

  private static final class Slot {
    final String prefix;
    final Set<Address> copies = new HashSet<>();
    final Set<Address> harmed = new HashSet<>();
    long storedBeforeHarm = Long.MAX_VALUE;

    Slot(String prefix) {
      this.prefix = prefix;
    }
  }

  Audit(World world, FakeNetwork network, FakeStore store, StoreLayout layout) {
    this.world = world;
    this.store = store;
    this.layout = layout;
    network.observer = this::observe;
    store.onDelete = this::deleted;
  }

  /** A worker died, was out of reach or lost bytes, so its copies may be written off. */
  void harmed(Address worker) {
    for (Slot slot : slots.values()) {
      if (slot.copies.contains(worker)) {
        slot.harmed.add(worker);
        slot.storedBeforeHarm = Math.min(slot.storedBeforeHarm, store.coveredPrefix(slot.prefix));
      }
    }
  }

  void damaged(String key) {
    firstDamaged.merge(prefixOf(key), intervalOf(key).orElseThrow().getFirst(), Math::min);
  }

  void mayDelete(String prefix) {
    deletablePrefixes.add(prefix);
  }

  /** In direct mode an attempt that gives up deletes its own slot. */
  void givenUp(long attempt) {
    givenUp.add("/" + attempt + "/");
  }

  /** An attempt may be lost only for a batch that was neither in the store nor in a sound copy. */
  void lost(long attempt) {
    boolean hasCause =
        firstDamaged.keySet().stream().anyMatch(prefix -> prefix.endsWith("/" + attempt + "/"))
            || acknowledged.getOrDefault(attempt, Map.of()).entrySet().stream()
                .anyMatch(batch -> isExposed(batch.getKey(), batch.getValue()));
    if (!hasCause) {
      world.fail("Attempt " + attempt + " must run again, but its batches survived", null);
    }
  }

  int slots() {
    return slots.size();
  }

  private boolean isExposed(Slot slot, long position) {
    return position >= firstDamaged.getOrDefault(slot.prefix, Long.MAX_VALUE)
        || (slot.harmed.containsAll(slot.copies) && position > slot.storedBeforeHarm);
  }

  private void observe(Exchange exchange) {
    if (exchange.request() instanceof ReserveRequest reserve) {
      slot(reserve.getSlot()).copies.add(exchange.server().address);
    } else if (exchange.request() instanceof PushRequest push
        && exchange.response() instanceof PushResponse ack) {
      Slot slot = slot(push.getSlot());
      long attempt = Blocks.attempt(Blocks.view(exchange.body()), Batch.HEADER_BYTES);
      acknowledged
          .computeIfAbsent(attempt, unused -> new HashMap<>())
          .merge(slot, ack.getPosition(), Math::max);
      if (ack.getOffloaded() > store.coveredPrefix(slot.prefix)
          && !firstDamaged.containsKey(slot.prefix)
          && !isDeletable(slot.prefix)) {
        world.fail("A watermark is ahead of the store in " + slot.prefix, null);
      }
    }
  }

  private void deleted(String key) {
    if (intervalOf(key).isPresent() && !isDeletable(key)) {
      world.fail("A live object was deleted: " + key, null);
    }
  }

  private boolean isDeletable(String key) {
    return deletablePrefixes.stream().anyMatch(key::startsWith)
        || givenUp.stream().anyMatch(key::contains);
  }

  private Slot slot(SlotId id) {
    return slots.computeIfAbsent(id, unused -> new Slot(layout.prefix(id)));
  }

  private static Optional<Interval> intervalOf(String key) {
    return StoreLayout.parseName(key.substring(prefixOf(key).length()));
  }

  private static String prefixOf(String key) {
    return key.substring(0, key.lastIndexOf('/') + 1);
  }
}
