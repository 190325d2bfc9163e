package dev.cistern.coordinator.leader;

import dev.cistern.core.wire.ApplicationId;
import dev.cistern.core.wire.Registration;
import dev.cistern.core.wire.Rules;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * One term's access to the state that outlives it.
 *
 * <p>Calls never block, take effect in the order in which they were made, and succeed only while no
 * later term has begun. A failure has the code {@code NOT_LEADER} and leaves the outcome unknown,
 * so it ends the term: the next one reads what really happened.
 */
public interface Ledger {
  long epoch();

  /** The applications that held a lease when the term began. */
  List<Registration> leases();

  /** The applications that had ended, but were still being swept, when the term began. */
  List<ApplicationId> tombstones();

  /** The rules when the term began. */
  Rules rules();

  CompletableFuture<Void> save(Rules rules);

  CompletableFuture<Void> register(Registration application);

  /** Replaces the lease by a tombstone. */
  CompletableFuture<Void> end(ApplicationId application);

  /** Drops the tombstone. */
  CompletableFuture<Void> forget(ApplicationId application);

  /** Changes nothing. Success proves that no later term had begun when it was called. */
  CompletableFuture<Void> confirm();
}
