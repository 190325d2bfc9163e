package dev.cistern.chaos.faults;

import dev.cistern.chaos.cluster.Cluster;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;

/**
 * Carries out a schedule. Faults overlap, but one is skipped if its machine still suffers another.
 */
public final class Storm {
  private final Schedule schedule;
  private final Tally tally;
  private final int workers;
  private final Map<Fault, Future<?>> underway = new HashMap<>();

  public Storm(long seed, Cluster cluster, Tally tally) {
    this.schedule = new Schedule(seed, cluster);
    this.tally = tally;
    this.workers = cluster.workers().size();
  }

  /**
   * Returns once at least that many faults have landed and passed, or soon after the run has
   * failed.
   */
  public void run(int faults) throws InterruptedException, ExecutionException {
    ExecutorService threads = Executors.newCachedThreadPool();
    try {
      while (tally.faults() < faults && tally.isClean()) {
        Fault fault = schedule.next();
        Thread.sleep(fault.gap().toMillis());
        underway.values().removeIf(Future::isDone);
        if (underway.keySet().stream().noneMatch(other -> other.machine().equals(fault.machine()))
            && !endsLastWorker(fault)
            && !strandsCoordinator(fault)) {
          underway.put(fault, threads.submit(() -> inflict(fault)));
        }
      }
      for (Future<?> fault : underway.values()) {
        fault.get();
      }
    } finally {
      threads.shutdownNow();
    }
  }

  /** On a slow host no worker would ever be up, and a job that waits would look like a hang. */
  private boolean endsLastWorker(Fault fault) {
    long stopped =
        Stream.concat(underway.keySet().stream(), Stream.of(fault))
            .filter(each -> each.endsProcess() && each.kind().target == Kind.Target.WORKER)
            .count();
    return stopped == workers;
  }

  /** A coordinator refuses to start without ZooKeeper and the store, so it must get its chance. */
  private boolean strandsCoordinator(Fault fault) {
    Kind.Target target = fault.kind().target;
    return (target == Kind.Target.ZOOKEEPER || target == Kind.Target.STORE)
        && fault.endsProcess()
        && underway.keySet().stream()
            .anyMatch(
                other -> other.endsProcess() && other.kind().target == Kind.Target.COORDINATOR);
  }

  private void inflict(Fault fault) {
    try {
      if (fault.strike()) {
        tally.begin(fault);
        fault.recover();
        tally.end(fault);
      }
    } catch (IOException | InterruptedException | RuntimeException e) {
      tally.fail(fault.machine() + " did not get over " + fault.kind(), e);
    }
  }
}
