package dev.cistern.coordinator.leader;

import static dev.cistern.core.wire.ErrorCode.NO_ROOM;
import static dev.cistern.core.wire.ErrorCode.RELEASED;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.cistern.coordinator.rules.Amendments;
import dev.cistern.core.model.CisternException;
import dev.cistern.core.model.Ids;
import dev.cistern.core.tenancy.Names;
import dev.cistern.core.tenancy.TagQuery;
import dev.cistern.core.transport.Tickets;
import dev.cistern.core.wire.ApplicationId;
import dev.cistern.core.wire.RegisterRequest;
import dev.cistern.core.wire.Registration;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Leases: registered, then ended, then swept and forgotten.
 *
 * <p>Whoever hears that an application has ended deletes data, so this is said only once the ledger
 * agrees. That holds for unknown applications too: a deposed leader that has yet to notice does not
 * know the ones that its successor registered.
 */
final class Applications {
  /** Tombstones count too. ZooKeeper must list each kind in one message of under 1 MiB. */
  static final int LIMIT = 25_000;

  private static final Logger LOG = LoggerFactory.getLogger(Applications.class);
  private static final int NAME_LENGTH = 256;
  private static final String NO_USER = "unknown";

  private final Duration lease;
  private final Ledger ledger;
  private final Sweeper sweeper;
  private final Accounts accounts;
  private final TermClock clock;
  private final Executor locked;
  private final Map<ApplicationId, Live> live = new LinkedHashMap<>();
  // Each future is the write of the tombstone.
  private final Map<ApplicationId, CompletableFuture<Void>> ended = new HashMap<>();

  private record Live(Registration owner, CompletableFuture<Void> written, long renewedAt) {}

  Applications(
      Duration lease,
      Ledger ledger,
      Sweeper sweeper,
      Accounts accounts,
      TermClock clock,
      Executor locked) {
    this.accounts = accounts;
    this.lease = lease;
    this.ledger = ledger;
    this.sweeper = sweeper;
    this.clock = clock;
    this.locked = locked;
  }

  void resume() {
    ledger.leases().forEach(owner -> open(owner, completedFuture(null)));
    ledger.tombstones().forEach(id -> bury(id, completedFuture(null)));
  }

  /** Repeating it changes nothing. The lease holds only once it is {@link #serve served}. */
  void register(RegisterRequest request, String tenant) {
    ApplicationId id = request.getApplication();
    if (isUnknown(id)) {
      if (live.size() + ended.size() >= LIMIT) {
        throw new CisternException(
            NO_ROOM, "The cluster has " + LIMIT + " applications that are running or being swept");
      }
      Registration owner = registration(request, tenant);
      LOG.info(
          "Registering application {} ({}) of tenant {}", Ids.text(id), owner.getName(), tenant);
      open(owner, ledger.register(owner));
    }
  }

  /** Fails with {@code RELEASED} unless the application holds a lease. */
  private CompletableFuture<Void> renew(ApplicationId id) {
    Live application = live.get(id);
    if (application == null) {
      return proveEnded(id).thenCompose(proven -> failedFuture(hasEnded(id)));
    }
    live.put(id, new Live(application.owner(), application.written(), clock.now()));
    return application.written();
  }

  /** Renews the lease, then does the work under the lock, if the application is still running. */
  <T> CompletableFuture<T> serve(ApplicationId id, Function<Registration, T> work) {
    return renew(id)
        .thenComposeAsync(
            renewed -> {
              Live application = live.get(id);
              return application == null
                  ? serve(id, work)
                  : completedFuture(work.apply(application.owner()));
            },
            locked);
  }

  /** An unknown application is left alone: its prefix is not this cluster's to delete. */
  CompletableFuture<Void> end(ApplicationId id) {
    if (live.remove(id) != null) {
      accounts.close(id);
      LOG.info("Ending application {}", Ids.text(id));
      return bury(id, ledger.end(id));
    }
    return proveEnded(id);
  }

  /** Ends those that were started with the secret of a tenant that no longer has one. */
  CompletableFuture<Void> endRevoked(Predicate<String> isRevoked) {
    List<ApplicationId> revoked =
        live.values().stream()
            .map(Live::owner)
            .filter(
                owner ->
                    Tickets.isIssued(owner.getApplication()) && isRevoked.test(owner.getTenant()))
            .map(Registration::getApplication)
            .toList();
    return CompletableFuture.allOf(
        revoked.stream().map(this::end).toArray(CompletableFuture<?>[]::new));
  }

  void expire() {
    List<ApplicationId> silent =
        live.entrySet().stream()
            .filter(entry -> clock.hasPassed(lease, entry.getValue().renewedAt()))
            .map(Map.Entry::getKey)
            .toList();
    for (ApplicationId id : silent) {
      LOG.warn("The lease of application {} has expired", Ids.text(id));
      end(id);
    }
  }

  CompletableFuture<List<ApplicationId>> endedAmong(List<ApplicationId> ids) {
    List<ApplicationId> gone = ids.stream().filter(id -> !live.containsKey(id)).toList();
    if (gone.isEmpty()) {
      return completedFuture(gone);
    }
    List<CompletableFuture<Void>> proofs = new ArrayList<>();
    gone.stream().map(ended::get).filter(Objects::nonNull).forEach(proofs::add);
    if (proofs.size() < gone.size()) {
      proofs.add(ledger.confirm());
    }
    return CompletableFuture.allOf(proofs.toArray(CompletableFuture<?>[]::new))
        .thenApplyAsync(
            proven -> gone.stream().filter(id -> !live.containsKey(id)).toList(), locked);
  }

  List<ApplicationId> live() {
    return List.copyOf(live.keySet());
  }

  boolean isUnknown(ApplicationId id) {
    return !live.containsKey(id) && !ended.containsKey(id);
  }

  private void open(Registration owner, CompletableFuture<Void> written) {
    live.put(owner.getApplication(), new Live(owner, written, clock.now()));
    accounts.open(owner);
  }

  private static Registration registration(RegisterRequest request, String tenant) {
    return Registration.newBuilder()
        .setApplication(request.getApplication())
        .setName(printable(request.getName()))
        .setTenant(tenant)
        .setUser(
            request.getUser().isEmpty()
                ? NO_USER
                : Amendments.checked(request.getUser(), Names::user))
        .setTags(Amendments.checked(request.getTags(), TagQuery::parse).toString())
        .setStartedMillis(request.getStartedMillis())
        .build();
  }

  private static CisternException hasEnded(ApplicationId id) {
    return new CisternException(
        RELEASED,
        "Application %s has ended, was released or revoked by an operator, or was silent for longer than coordinator.lease"
            .formatted(Ids.text(id)));
  }

  private CompletableFuture<Void> proveEnded(ApplicationId id) {
    CompletableFuture<Void> tombstone = ended.get(id);
    return tombstone == null ? ledger.confirm() : tombstone;
  }

  private CompletableFuture<Void> bury(ApplicationId id, CompletableFuture<Void> tombstone) {
    ended.put(id, tombstone);
    tombstone
        .thenCompose(written -> sweeper.sweep(id))
        .thenCompose(swept -> ledger.forget(id))
        .thenRunAsync(() -> ended.remove(id), locked);
    return tombstone;
  }

  private static String printable(String name) {
    StringBuilder kept = new StringBuilder();
    name.codePoints()
        .limit(NAME_LENGTH)
        .map(point -> Character.isISOControl(point) ? ' ' : point)
        .forEach(kept::appendCodePoint);
    return kept.toString();
  }
}
