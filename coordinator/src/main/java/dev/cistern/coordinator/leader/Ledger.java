package dev.cistern.coordinator.leader;

import dev.cistern.core.tenancy.Names;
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
  List<ApplicationId> leases();

  /** The applications that had ended, but were still being swept, when the term began. */
  List<ApplicationId> tombstones();

  CompletableFuture<Void> register(ApplicationId application, String name);

  /** Who held each of the {@link #leases}. */
  default List<Registration> registrations() {
    return leases().stream()
        .map(
            id ->
                Registration.newBuilder()
                    .setApplication(id)
                    .setTenant(Names.DEFAULT_TENANT)
                    .build())
        .toList();
  }

  default CompletableFuture<Void> register(Registration application) {
    return register(application.getApplication(), application.getName());
  }

  /** The rules when the term began. */
  default Rules rules() {
    return Rules.getDefaultInstance();
  }

  default CompletableFuture<Void> save(Rules rules) {
    return confirm();
  }

  /** Replaces the lease by a tombstone. */
  CompletableFuture<Void> end(ApplicationId application);

  /** Drops the tombstone. */
  CompletableFuture<Void> forget(ApplicationId application);

  /** Changes nothing. Success proves that no later term had begun when it was called. */
  CompletableFuture<Void> confirm();
}
