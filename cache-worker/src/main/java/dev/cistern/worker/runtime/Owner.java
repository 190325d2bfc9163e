package dev.cistern.worker.runtime;

import java.util.ArrayDeque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs the steps that touch the worker's state, one at a time and in order. It has no thread:
 * whoever finds it idle runs the steps, so a push costs no hand-over. Steps must not block.
 */
public final class Owner implements Executor {
  private static final Logger LOG = LoggerFactory.getLogger(Owner.class);

  private final ArrayDeque<Runnable> steps = new ArrayDeque<>();
  private final Runnable afterStep;
  private boolean running;

  /** {@code afterStep} starts whatever work a step has made possible. */
  public Owner(Runnable afterStep) {
    this.afterStep = afterStep;
  }

  @Override
  public void execute(Runnable step) {
    synchronized (this) {
      steps.add(step);
      if (running) {
        return;
      }
      running = true;
    }
    for (Runnable next = take(); next != null; next = take()) {
      run(next);
      run(afterStep);
    }
  }

  public <T> CompletableFuture<T> ask(Supplier<T> step) {
    return CompletableFuture.supplyAsync(step, this);
  }

  public <T> CompletableFuture<T> start(Supplier<CompletableFuture<T>> step) {
    return ask(step).thenCompose(started -> started);
  }

  /** For changes that happened outside any step. */
  public void wake() {
    execute(() -> {});
  }

  private synchronized @Nullable Runnable take() {
    running = !steps.isEmpty();
    return steps.poll();
  }

  private static void run(Runnable step) {
    try {
      step.run();
    } catch (RuntimeException | Error e) {
      LOG.error("A step of the worker failed", e);
    }
  }
}
