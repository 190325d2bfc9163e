package dev.cistern.coordinator.leader;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.cistern.core.model.Addresses;
import dev.cistern.core.segment.StoreLayout;
import dev.cistern.core.store.Store;
import dev.cistern.core.time.Scheduler;
import dev.cistern.core.time.Scheduler.Timer;
import dev.cistern.core.wire.ApplicationId;
import dev.cistern.core.wire.Registration;
import dev.cistern.core.wire.Rules;
import dev.cistern.core.wire.StoreLocation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.concurrent.CompletableFuture;

/** One leader on a clock that the test turns, with a ledger whose answers it can hold back. */
final class Term implements Scheduler, Ledger {
  static final String STORE = "file:///shuffles";
  static final Duration LEASE = ofMinutes(5);
  static final Duration WORKER_TIMEOUT = ofSeconds(10);

  final Leader leader;
  final List<String> writes = new ArrayList<>();

  /** What the ledger answers from now on. */
  CompletableFuture<Void> answer = completedFuture(null);

  private final PriorityQueue<Due> timers = new PriorityQueue<>(Comparator.comparingLong(Due::at));
  private long now;

  private record Due(long at, Runnable task) {}

  Term(Optional<Store> store) {
    StoreLocation location = StoreLocation.newBuilder().putSettings("store", STORE).build();
    Sweeper sweeper =
        new Sweeper(store.map(opened -> new StoreLayout(opened, "east")), Runnable::run, this);
    leader =
        Leader.start(
            Addresses.of("leader", 1),
            new Policy(LEASE, WORKER_TIMEOUT, location),
            this,
            sweeper,
            this);
  }

  void run(Duration time) {
    long end = now + time.toNanos();
    while (!timers.isEmpty() && timers.peek().at() <= end) {
      Due next = timers.remove();
      now = Math.max(now, next.at());
      next.task().run();
    }
    now = end;
  }

  /** Time passes, but no timer runs. */
  void pause(Duration time) {
    now += time.toNanos();
  }

  @Override
  public long nanoTime() {
    return now;
  }

  @Override
  public Timer schedule(Duration delay, Runnable task) {
    Due due = new Due(now + delay.toNanos(), task);
    timers.add(due);
    return () -> timers.remove(due);
  }

  @Override
  public long epoch() {
    return 7;
  }

  @Override
  public List<Registration> leases() {
    return List.of();
  }

  @Override
  public List<ApplicationId> tombstones() {
    return List.of();
  }

  @Override
  public CompletableFuture<Void> save(Rules rules) {
    return write("save");
  }

  @Override
  public Rules rules() {
    return Rules.getDefaultInstance();
  }

  @Override
  public CompletableFuture<Void> register(Registration application) {
    return write("register " + application.getName());
  }

  @Override
  public CompletableFuture<Void> end(ApplicationId application) {
    return write("end");
  }

  @Override
  public CompletableFuture<Void> forget(ApplicationId application) {
    return write("forget");
  }

  @Override
  public CompletableFuture<Void> confirm() {
    return write("confirm");
  }

  private CompletableFuture<Void> write(String what) {
    writes.add(what);
    return answer;
  }
}
