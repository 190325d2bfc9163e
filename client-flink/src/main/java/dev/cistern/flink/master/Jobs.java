package dev.cistern.flink.master;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.cistern.client.Application;
import dev.cistern.flink.descriptor.CisternDescriptor;
import dev.cistern.flink.shim.JobMasters;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import org.apache.flink.api.common.JobID;
import org.apache.flink.runtime.io.network.partition.ResultPartitionID;
import org.apache.flink.runtime.shuffle.JobShuffleContext;
import org.apache.flink.runtime.shuffle.PartitionDescriptor;
import org.apache.flink.runtime.shuffle.ShuffleDescriptor;
import org.apache.flink.util.concurrent.ExecutorThreadFactory;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The jobs of one JobManager, and the one application that they share. It starts with the first
 * blocking output, so streaming jobs never depend on Cistern. All state belongs to a thread of its
 * own, because a JobMaster's thread must not wait.
 */
final class Jobs implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Jobs.class);
  // Jobs that follow each other closely need no new lease and no new connections.
  private static final int IDLE_SECONDS = 60;
  private static final int REPORT_SECONDS = 30;

  private final ApplicationStarter starter;
  private final ScheduledThreadPoolExecutor owner =
      new ScheduledThreadPoolExecutor(
          1,
          new ExecutorThreadFactory("cistern-shuffle-master"),
          new ThreadPoolExecutor.DiscardPolicy());
  private final Map<JobID, JobShuffleContext> contexts = new HashMap<>();
  private @Nullable Results results;
  private volatile Optional<RuntimeException> startFailure = Optional.empty();
  private Future<?> idleTimer = CompletableFuture.completedFuture(null);
  // A second consumer that meets the same loss must wait for the first one's report too.
  private CompletableFuture<?> lastReport = CompletableFuture.completedFuture(null);

  Jobs(ApplicationStarter starter) {
    this.starter = starter;
    owner.setRemoveOnCancelPolicy(true);
    owner.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
    owner.prestartCoreThread();
  }

  void add(JobShuffleContext job) {
    owner.execute(() -> contexts.put(job.getJobId(), job));
  }

  void remove(JobID job) {
    owner.execute(
        () -> {
          contexts.remove(job);
          if (results != null) {
            results.releaseAllOf(job);
            idleTimer.cancel(false);
            idleTimer = owner.schedule(this::stopIfIdle, IDLE_SECONDS, SECONDS);
          }
        });
  }

  CompletableFuture<ShuffleDescriptor> register(
      JobID job, PartitionDescriptor output, ResultPartitionID id) {
    Optional<RuntimeException> known = startFailure;
    return CompletableFuture.supplyAsync(
        () -> {
          // A start can take long to fail, and all that queued behind it must not repeat it.
          if (results == null && !startFailure.equals(known)) {
            throw startFailure.orElseThrow();
          }
          return current().register(job, output, id);
        },
        owner);
  }

  void release(CisternDescriptor output) {
    owner.execute(
        () -> {
          if (results != null) {
            results.release(output);
          }
        });
  }

  @Override
  public void close() {
    CompletableFuture<Void> stopped = CompletableFuture.runAsync(this::stop, owner);
    if (!owner.isShutdown()) {
      stopped.join();
      owner.shutdown();
    }
  }

  private Results current() {
    if (results != null && results.application().hasExpired()) {
      LOG.warn("Cistern has ended {} and freed its data", results.application().handle());
      untrack(results.takeAll());
      stop();
    }
    if (results == null) {
      try {
        results = new Results(starter.start((shuffle, isReadable) -> reportLoss()));
      } catch (RuntimeException e) {
        startFailure = Optional.of(e);
        throw e;
      }
    }
    return results;
  }

  /** Returns once Flink knows, so that the consumer's failure reruns all the lost producers. */
  private void reportLoss() {
    CompletableFuture.completedFuture(this)
        .thenComposeAsync(jobs -> untrack(results == null ? Map.of() : results.takeLost()), owner)
        .orTimeout(REPORT_SECONDS, SECONDS)
        .join();
  }

  private CompletableFuture<Void> untrack(Map<JobID, List<ResultPartitionID>> lost) {
    List<CompletableFuture<?>> told = new ArrayList<>(List.of(lastReport));
    lost.forEach(
        (job, outputs) -> {
          JobShuffleContext context = contexts.get(job);
          if (context != null) {
            LOG.warn("Job {} lost the output of {} producers", job, outputs.size());
            told.add(JobMasters.stopTracking(context, outputs));
          }
        });
    CompletableFuture<Void> all =
        CompletableFuture.allOf(told.toArray(CompletableFuture<?>[]::new));
    lastReport = all.exceptionally(error -> null);
    return all;
  }

  private void stopIfIdle() {
    if (results != null && results.isEmpty()) {
      stop();
    }
  }

  private void stop() {
    if (results != null) {
      Application application = results.application();
      results = null;
      application.close();
    }
  }
}
