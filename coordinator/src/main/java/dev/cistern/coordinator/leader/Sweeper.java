package dev.cistern.coordinator.leader;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;

import dev.cistern.core.segment.StoreLayout;
import dev.cistern.core.time.Scheduler;
import dev.cistern.core.wire.ApplicationId;
import dev.cistern.core.wire.ShuffleKey;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Deletes prefixes of the store for one term: at once, then a few times more, because a PUT that
 * timed out may land much later. A pass that fails is repeated until it works. Thread-safe.
 */
public final class Sweeper {
  static final List<Duration> PAUSES = List.of(ofSeconds(10), ofMinutes(1), ofMinutes(5));
  static final Duration PAUSE_AFTER_FAILURE = ofSeconds(30);

  private static final Logger LOG = LoggerFactory.getLogger(Sweeper.class);
  private static final int SHUFFLE_LIMIT = 10_000;

  private final Optional<StoreLayout> layout;
  private final Executor blocking;
  private final Scheduler scheduler;
  private final Semaphore shufflePermits = new Semaphore(SHUFFLE_LIMIT);
  private volatile boolean stopped;

  /** Without a store there is nothing to delete, but a sweep takes just as long. */
  public Sweeper(Optional<StoreLayout> layout, Executor blocking, Scheduler scheduler) {
    this.layout = layout;
    this.blocking = blocking;
    this.scheduler = scheduler;
  }

  /** Completes after the last pass, or never if the term ends first. */
  CompletableFuture<Void> sweep(ApplicationId application) {
    return sweep(store -> store.prefix(application));
  }

  /** Past a limit, the shuffle is left for the sweep at the end of its application. */
  void sweep(ShuffleKey shuffle) {
    if (shufflePermits.tryAcquire()) {
      sweep(store -> store.prefix(shuffle)).thenRun(shufflePermits::release);
    }
  }

  private CompletableFuture<Void> sweep(Function<StoreLayout, String> prefix) {
    CompletableFuture<Void> passes = pass(prefix);
    for (Duration pause : PAUSES) {
      passes = passes.thenCompose(done -> scheduler.after(pause)).thenCompose(due -> pass(prefix));
    }
    return passes;
  }

  void stop() {
    stopped = true;
  }

  private CompletableFuture<Void> pass(Function<StoreLayout, String> prefix) {
    CompletableFuture<Void> done = new CompletableFuture<>();
    blocking.execute(() -> delete(prefix, done));
    return done;
  }

  private void delete(Function<StoreLayout, String> prefix, CompletableFuture<Void> done) {
    if (stopped) {
      return;
    }
    if (layout.isPresent()) {
      String doomed = prefix.apply(layout.get());
      try {
        layout.get().store().deletePrefix(doomed);
      } catch (IOException | RuntimeException e) {
        LOG.warn(
            "Could not delete {} from the store, and will try again: {}", doomed, e.toString());
        scheduler.schedule(PAUSE_AFTER_FAILURE, () -> blocking.execute(() -> delete(prefix, done)));
        return;
      }
    }
    done.complete(null);
  }
}
