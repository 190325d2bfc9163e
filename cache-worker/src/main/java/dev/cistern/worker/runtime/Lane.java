package dev.cistern.worker.runtime;

import java.util.ArrayDeque;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Gives one kind of blocking work a few threads, so that when it hangs it holds up no other. */
public final class Lane implements Executor {
  private final Executor threads;
  private final ArrayDeque<Runnable> waiting = new ArrayDeque<>();
  private int free;

  public Lane(Executor threads, int width) {
    this.threads = threads;
    this.free = width;
  }

  /** The task must not throw. */
  @Override
  public void execute(Runnable task) {
    synchronized (this) {
      if (free == 0) {
        waiting.add(task);
        return;
      }
      free--;
    }
    threads.execute(
        () -> {
          for (Runnable next = task; next != null; next = take()) {
            next.run();
          }
        });
  }

  private synchronized @Nullable Runnable take() {
    if (waiting.isEmpty()) {
      free++;
    }
    return waiting.poll();
  }
}
