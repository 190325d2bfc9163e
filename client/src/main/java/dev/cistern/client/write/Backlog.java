package dev.cistern.client.write;

import dev.cistern.core.model.CisternException;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The bytes that a destination holds, for one waiter at a time. The first failure is final. */
final class Backlog {
  private long bytes;
  private long wanted;
  private CompletableFuture<Void> waiter = new CompletableFuture<>();
  private @Nullable CisternException failure;

  void add(long change) {
    CompletableFuture<Void> woken;
    synchronized (this) {
      bytes += change;
      woken = bytes <= wanted && failure == null ? waiter : null;
    }
    if (woken != null) {
      woken.complete(null);
    }
  }

  /** Call this before taking the failed bytes off, or a waiter would think them sent. */
  void fail(Throwable error) {
    CompletableFuture<Void> woken;
    synchronized (this) {
      failure = failure == null ? CisternException.of(error) : failure;
      woken = waiter;
    }
    woken.completeExceptionally(CisternException.of(error));
  }

  synchronized boolean hasFailed() {
    return failure != null;
  }

  synchronized CompletableFuture<Void> atMost(long limit) {
    if (failure != null) {
      return CompletableFuture.failedFuture(failure);
    }
    if (bytes <= limit) {
      return CompletableFuture.completedFuture(null);
    }
    wanted = limit;
    waiter = new CompletableFuture<>();
    return waiter;
  }
}
