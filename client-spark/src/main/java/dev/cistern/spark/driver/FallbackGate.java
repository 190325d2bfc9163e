package dev.cistern.spark.driver;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.cistern.client.Application;
import dev.cistern.client.ApplicationHandle;
import dev.cistern.core.model.CisternException;
import dev.cistern.core.settings.SettingException;
import dev.cistern.spark.shim.Unchecked;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Admits a shuffle only if Cistern could take it right now. Registers late if it has to. */
final class FallbackGate implements Gate {
  private static final Logger log = LoggerFactory.getLogger(FallbackGate.class);
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  /** A silent cluster takes many seconds to fail a check, and must not cost each shuffle those. */
  private static final Duration PATIENCE_AFTER_REFUSAL = Duration.ofSeconds(1);

  private final Supplier<Application> start;

  private CompletableFuture<Application> application;
  private @Nullable Check check;
  private volatile @Nullable String refusal;
  private boolean closed;

  /** Shared by the shuffles that are made while it runs. */
  private record Check(CompletableFuture<ApplicationHandle> result, long deadline) {}

  private FallbackGate(
      Supplier<Application> start, CompletableFuture<Application> first, @Nullable String refusal) {
    this.start = start;
    this.application = first;
    this.refusal = refusal;
  }

  /** Still throws for a mistake that the driver can see by itself, such as a malformed value. */
  static FallbackGate open(Supplier<Application> start) {
    try {
      return new FallbackGate(start, CompletableFuture.completedFuture(start.get()), null);
    } catch (SettingException e) {
      if (!(e.getCause() instanceof CisternException || e.getCause() instanceof IOException)) {
        throw e;
      }
      log.warn("Starting without Cistern, and trying again for each shuffle: {}", e.getMessage());
      return new FallbackGate(start, CompletableFuture.failedFuture(e), e.getMessage());
    }
  }

  @Override
  public Optional<ApplicationHandle> admit(int shuffle) {
    Check current = currentCheck();
    String reason;
    try {
      return Optional.of(current.result().get(current.deadline() - System.nanoTime(), NANOSECONDS));
    } catch (ExecutionException e) {
      reason = reasonOf(e);
    } catch (TimeoutException e) {
      String last = refusal;
      reason = last != null ? last : "Cistern gave no answer in " + PATIENCE.toSeconds() + " s";
    } catch (InterruptedException e) {
      throw Unchecked.raise(e);
    }
    log.warn("Shuffle {} falls back to Spark's own shuffle: {}", shuffle, reason);
    return Optional.empty();
  }

  private synchronized Check currentCheck() {
    if (check == null || check.result().isDone()) {
      if (application.isCompletedExceptionally() && !closed) {
        application = CompletableFuture.supplyAsync(start, FallbackGate::inBackground);
      }
      Duration patience = refusal == null ? PATIENCE : PATIENCE_AFTER_REFUSAL;
      check =
          new Check(
              application
                  .thenCompose(started -> started.check().thenApply(passed -> started.handle()))
                  .whenComplete(
                      (handle, error) -> refusal = error == null ? null : reasonOf(error)),
              System.nanoTime() + patience.toNanos());
    }
    return check;
  }

  @Override
  public synchronized void release(int shuffle) {
    if (application.isDone()) {
      application.thenAccept(started -> started.release(shuffle));
    }
  }

  /** Does not wait for a registration that is under way, which ends as soon as it succeeds. */
  @Override
  public synchronized void close() {
    closed = true;
    application.thenAccept(Application::close);
  }

  private static String reasonOf(Throwable wrapper) {
    Throwable cause = wrapper.getCause();
    return String.valueOf((cause == null ? wrapper : cause).getMessage());
  }

  private static void inBackground(Runnable registration) {
    Thread thread = new Thread(registration, "cistern-registration");
    thread.setDaemon(true);
    thread.start();
  }
}
