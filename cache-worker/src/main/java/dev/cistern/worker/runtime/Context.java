package dev.cistern.worker.runtime;

import dev.cistern.core.memory.BufferPool;
import dev.cistern.core.memory.SharedLoads;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

/** What the parts of one worker share. */
public record Context(Platform platform, Limits limits, Owner owner, BufferPool pool, Tally tally) {
  public long now() {
    return platform.scheduler().nanoTime();
  }

  public boolean hasPassed(Duration duration, long since) {
    return now() - since >= duration.toNanos();
  }

  /** Does blocking work in the background. */
  public <T> void work(SharedLoads.Load<T> work, Consumer<T> done, Consumer<Throwable> failed) {
    work(platform.background(), work, done, failed);
  }

  /** Exactly one of {@code done} and {@code failed} runs, as a later step of the owner. */
  public <T> void work(
      Executor where, SharedLoads.Load<T> work, Consumer<T> done, Consumer<Throwable> failed) {
    where.execute(
        () -> {
          try {
            T result = work.run();
            owner.execute(() -> done.accept(result));
          } catch (IOException | RuntimeException | Error e) {
            owner.execute(() -> failed.accept(e));
          }
        });
  }
}
