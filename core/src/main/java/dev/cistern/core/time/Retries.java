package dev.cistern.core.time;

import dev.cistern.core.model.CisternException;
import dev.cistern.core.wire.ErrorCode;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Repeats a call that fails with one of some codes, with growing pauses, until patience ends. */
public record Retries(Scheduler scheduler, Duration patience, Set<ErrorCode> codes) {
  private static final long FIRST_PAUSE_MILLIS = 10;
  private static final long LONGEST_PAUSE_MILLIS = 500;

  /** How long to wait after so many failures in a row. The first retry goes at once. */
  public static Duration pause(int failures) {
    long millis = failures <= 1 ? 0 : FIRST_PAUSE_MILLIS << Math.min(failures - 2, 16);
    return Duration.ofMillis(Math.min(millis, LONGEST_PAUSE_MILLIS));
  }

  /** Completes like the last try. Cancelling the result stops further tries. */
  public <T> CompletableFuture<T> run(Supplier<CompletableFuture<T>> call) {
    CompletableFuture<T> result = new CompletableFuture<>();
    attempt(call, result, scheduler.nanoTime(), 0);
    return result;
  }

  private <T> void attempt(
      Supplier<CompletableFuture<T>> call, CompletableFuture<T> result, long start, int failures) {
    if (result.isDone()) {
      return;
    }
    CompletableFuture.completedFuture(call)
        .thenCompose(Supplier::get)
        .whenComplete(
            (value, error) -> {
              if (error == null) {
                result.complete(value);
              } else if (codes.contains(CisternException.of(error).code())
                  && scheduler.since(start).compareTo(patience) < 0) {
                scheduler.schedule(
                    pause(failures + 1), () -> attempt(call, result, start, failures + 1));
              } else {
                result.completeExceptionally(CisternException.of(error));
              }
            });
  }
}
