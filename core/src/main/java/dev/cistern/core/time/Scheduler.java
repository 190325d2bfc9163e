package dev.cistern.core.time;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** A monotonic clock with timers. Tasks share one thread and must not block. */
public interface Scheduler {
  long nanoTime();

  Timer schedule(Duration delay, Runnable task);

  default CompletableFuture<Void> after(Duration delay) {
    CompletableFuture<Void> elapsed = new CompletableFuture<>();
    schedule(delay, () -> elapsed.complete(null));
    return elapsed;
  }

  default Duration since(long nanoTime) {
    return Duration.ofNanos(nanoTime() - nanoTime);
  }

  /** A task that has not run yet. */
  interface Timer {
    /** Harmless if the task has already run. */
    void cancel();
  }
}
