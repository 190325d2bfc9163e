package dev.cistern.coordinator.leader;

import static dev.cistern.core.wire.ErrorCode.NO_ROOM;
import static dev.cistern.core.wire.ErrorCode.RELEASED;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.cistern.core.model.CisternException;
import dev.cistern.core.model.Ids;
import dev.cistern.core.wire.ApplicationId;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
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

  private final Duration lease;
  private final Ledger ledger;
  private final Sweeper sweeper;
  private final TermClock clock;
  private final Executor locked;
  private final Map<ApplicationId, Live> live = new LinkedHashMap<>();
  // Each future is the write of the tombstone.
  private final Map<ApplicationId, CompletableFuture<Void>> ended = new HashMap<>();

  private record Live(CompletableFuture<Void> written, long renewedAt) {}

  Applications(Duration lease, Ledger ledger, Sweeper sweeper, TermClock clock, Executor locked) {
    this.lease = lease;
    this.ledger = ledger;
    this.sweeper = sweeper;
    this.clock = clock;
    this.locked = locked;
  }

  void resume() {
    ledger.leases().forEach(id -> live.put(id, new Live(completedFuture(null), clock.now())));
    ledger.tombstones().forEach(id -> bury(id, completedFuture(null)));
  }

  CompletableFuture<Void> register(ApplicationId id, String name) {
    if (isUnknown(id)) {
      if (live.size() + ended.size() >= LIMIT) {
        throw new CisternException(
            NO_ROOM, "The cluster has " + LIMIT + " applications that are running or being swept");
      }
      String shown = printable(name);
      LOG.info("Registering application {} ({})", Ids.text(id), shown);
      live.put(id, new Live(ledger.register(id, shown), clock.now()));
    }
    return renew(id);
  }

  /** Fails with {@code RELEASED} unless the application holds a lease. */
  CompletableFuture<Void> renew(ApplicationId id) {
    Live application = live.get(id);
    if (application == null) {
      String message =
          "Application %s has ended, or was silent for longer than coordinator.lease"
              .formatted(Ids.text(id));
      return proveEnded(id)
          .thenCompose(proven -> failedFuture(new CisternException(RELEASED, message)));
    }
    live.put(id, new Live(application.written(), clock.now()));
    return application.written();
  }

  /** An unknown application is left alone: its prefix is not this cluster's to delete. */
  CompletableFuture<Void> end(ApplicationId id) {
    if (live.remove(id) != null) {
      LOG.info("Ending application {}", Ids.text(id));
      return bury(id, ledger.end(id));
    }
    return proveEnded(id);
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

  private boolean isUnknown(ApplicationId id) {
    return !live.containsKey(id) && !ended.containsKey(id);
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
