package dev.cistern.client.lifecycle;

import dev.cistern.core.wire.Address;
import dev.cistern.core.wire.ReviveRequest;
import dev.cistern.core.wire.SlotLocation;
import dev.cistern.core.wire.StoreLocation;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Where slots come from: a cluster of workers, or the store alone. Called on the scheduler's
 * thread, and adds each slot to the ledger on that thread before anyone hears of it.
 */
public interface SlotProvider {
  /** The slots of a new shuffle. */
  ShuffleSlots open(ShuffleLedger ledger);

  /** Tries once whether a new shuffle would find a place, and fails with the reason if not. */
  CompletableFuture<Void> check();

  StoreLocation store();

  /** Those that may adopt slots. */
  List<Address> workers();

  /** Whether the application's lease has ended against its will. Any thread may ask. */
  default boolean hasExpired() {
    return false;
  }

  /** Tells operators, if there are any, that so many ended attempts have lost their output. */
  default void reportLoss(int attempts) {}

  /** Frees everything of the application. */
  CompletableFuture<Void> close();

  /** The slots of one shuffle. */
  interface ShuffleSlots {
    /** An open slot for each range of partitions, in order. */
    CompletableFuture<List<SlotLocation>> assign(long attempt);

    CompletableFuture<SlotLocation> revive(ReviveRequest request);

    /** Every producer has ended, so nothing is gained by holding data back from the store. */
    void commit();

    void release();
  }
}
