package dev.cistern.chaos.faults;

import dev.cistern.chaos.cluster.Cluster;
import dev.cistern.chaos.cluster.Disk;
import dev.cistern.chaos.cluster.Machine;
import dev.cistern.chaos.cluster.ObjectStore;
import dev.cistern.chaos.cluster.Server;
import dev.cistern.chaos.cluster.Waiting;
import dev.cistern.core.store.StoredObject;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import org.awaitility.core.ConditionTimeoutException;

/**
 * One entry of the schedule.
 *
 * @param gap the time since the previous fault
 * @param outage how long the machine stays down or paused
 * @param seed chooses the bit to flip
 */
record Fault(Kind kind, Machine machine, Duration gap, Duration outage, long seed) {
  private static final Duration SEARCH = Duration.ofSeconds(3);

  /** Whether the machine must start again, which takes as long as the host needs. */
  boolean endsProcess() {
    return kind.harm != Kind.Harm.PAUSE && !outage.isZero();
  }

  /** Returns false if there was nothing to damage. */
  boolean strike() throws IOException {
    if (machine instanceof Server server) {
      server.requireNoCrash();
    }
    switch (kind.harm) {
      case KILL -> machine.kill();
      case TERMINATE -> machine.terminate();
      case PAUSE -> machine.pause();
      case DESTROY -> Cluster.destroy((Server) machine);
      case WIPE -> {
        return soon(this::wipe);
      }
      case FLIP_CACHED -> {
        return soon(this::flipCached);
      }
      case FLIP_STORED -> {
        return soon(this::flipStored);
      }
    }
    return true;
  }

  /** Waits out the outage, and returns once the machine answers again. */
  void recover() throws IOException, InterruptedException {
    Thread.sleep(outage.toMillis());
    if (kind.harm == Kind.Harm.PAUSE) {
      machine.resume();
    } else {
      machine.start();
    }
  }

  private static boolean soon(Callable<Boolean> damage) {
    try {
      // A victim can be released or evicted at any moment.
      Waiting.forThe("data")
          .pollInterval(Duration.ofMillis(250))
          .atMost(SEARCH)
          .ignoreExceptionsInstanceOf(IOException.class)
          .until(damage);
      return true;
    } catch (ConditionTimeoutException e) {
      return false;
    }
  }

  private boolean wipe() {
    if (disk().segments().isEmpty()) {
      return false;
    }
    disk().wipe();
    return true;
  }

  private boolean flipCached() throws IOException {
    List<Path> segments = disk().segments();
    return !segments.isEmpty() && BitFlip.anywhere(seed).in(pick(segments));
  }

  private boolean flipStored() throws IOException {
    ObjectStore store = (ObjectStore) machine;
    List<StoredObject> segments = store.segments();
    if (segments.isEmpty()) {
      return false;
    }
    BitFlip.anywhere(seed).in(store.client(), pick(segments));
    return true;
  }

  private Disk disk() {
    return ((Server) machine).disk();
  }

  private <T> T pick(List<T> candidates) {
    return candidates.get(Math.floorMod(seed, candidates.size()));
  }
}
