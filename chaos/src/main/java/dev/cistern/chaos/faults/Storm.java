package dev.cistern.chaos.faults;

import dev.cistern.chaos.cluster.Cluster;
import dev.cistern.chaos.cluster.Machine;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;

/** Carries out a schedule. Faults overlap, but each machine suffers one at a time. */
public final class Storm {
  private final Schedule schedule;
  private final Tally tally;
  private final Map<Machine, Future<?>> underway = new HashMap<>();
  private final AtomicInteger missed = new AtomicInteger();

  public Storm(long seed, Cluster cluster, Tally tally) {
    this.schedule = new Schedule(seed, cluster);
    this.tally = tally;
  }

  /** Returns once that many faults have landed and passed, or soon after the run has failed. */
  public void run(int faults) throws InterruptedException, ExecutionException {
    ExecutorService threads = Executors.newCachedThreadPool();
    try {
      int begun = 0;
      while (tally.faults() < faults && tally.isClean()) {
        for (; begun - missed.get() < faults && tally.isClean(); begun++) {
          Fault fault = schedule.next();
          Thread.sleep(fault.gap().toMillis());
          Future<?> previous = underway.get(fault.machine());
          if (previous != null) {
            previous.get();
          }
          underway.put(fault.machine(), threads.submit(() -> inflict(fault)));
        }
        for (Future<?> fault : underway.values()) {
          fault.get();
        }
      }
    } finally {
      threads.shutdownNow();
    }
  }

  private void inflict(Fault fault) {
    try {
      if (fault.strike()) {
        tally.begin(fault);
        fault.recover();
        tally.end(fault);
      } else {
        missed.incrementAndGet();
      }
    } catch (IOException | InterruptedException | RuntimeException e) {
      tally.fail(fault.machine() + " did not get over " + fault.kind(), e);
    }
  }
}
