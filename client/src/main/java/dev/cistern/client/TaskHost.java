package dev.cistern.client;

import dev.cistern.core.model.CisternException;
import dev.cistern.core.wire.ErrorCode;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** The engine's task, as a writer or reader sees it. Called only from the thread that uses them. */
public interface TaskHost {
  /** Throws whatever the engine expects, if the task has been killed. */
  void checkCancelled();

  /** Asks the engine for memory, and returns how much it granted. */
  long acquire(long bytes);

  void release(long bytes);

  /** Waits for an event. Engines kill tasks with a flag, so the wait looks at it in between. */
  default <T> T await(Future<T> event) {
    while (true) {
      try {
        return event.get(50, TimeUnit.MILLISECONDS);
      } catch (TimeoutException e) {
        checkCancelled();
      } catch (ExecutionException e) {
        throw CisternException.of(e);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        checkCancelled();
        throw new CisternException(ErrorCode.INTERNAL, "The task was interrupted", e);
      }
    }
  }
}
