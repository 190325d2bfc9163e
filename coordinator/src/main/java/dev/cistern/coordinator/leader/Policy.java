package dev.cistern.coordinator.leader;

import dev.cistern.core.store.Stores;
import dev.cistern.core.wire.StoreLocation;
import java.time.Duration;
import java.util.Map;

/**
 * What a leader enforces and tells its callers.
 *
 * @param store where applications find the store; never holds a credential
 * @param statics the static file's values for dynamic keys
 */
public record Policy(
    Duration lease, Duration workerTimeout, StoreLocation store, Map<String, String> statics) {
  // Several in a row may be lost before a time limit is reached.
  private static final int SIGNS_OF_LIFE = 4;

  public Policy(Duration lease, Duration workerTimeout, StoreLocation store) {
    this(lease, workerTimeout, store, Map.of());
  }

  /** Short whatever the lease, because a renewal also brings the list of workers. */
  long renewEveryMillis() {
    return Math.min(2_000, lease.toMillis() / SIGNS_OF_LIFE);
  }

  long beatEveryMillis() {
    return Math.min(1_000, workerTimeout.toMillis() / SIGNS_OF_LIFE);
  }

  String storeSetting() {
    return store.getSettingsOrDefault(Stores.STORE.key(), Stores.NONE);
  }
}
