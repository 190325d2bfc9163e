package dev.cistern.chaos.faults;

import dev.cistern.chaos.cluster.Cluster;
import dev.cistern.chaos.cluster.Machine;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/** An endless series of faults that depends on nothing but the seed. */
final class Schedule {
  private static final int LONGEST_GAP_MILLIS = 2400;

  /** A guess, so that faults are seldom planned for a machine that is still starting. */
  private static final int RESTART_MILLIS = 9000;

  private final SplittableRandom random;
  private final Cluster cluster;
  private final List<Kind> lots =
      Arrays.stream(Kind.values())
          .flatMap(kind -> Collections.nCopies(kind.weight, kind).stream())
          .toList();
  private final Map<Machine, Long> backAt = new HashMap<>();
  private long now;

  Schedule(long seed, Cluster cluster) {
    this.random = new SplittableRandom(seed);
    this.cluster = cluster;
  }

  Fault next() {
    long previous = now;
    now += random.nextInt(LONGEST_GAP_MILLIS);
    while (true) {
      Kind kind = pick(lots);
      Machine machine = pick(kind.target.in(cluster));
      if (backAt.getOrDefault(machine, 0L) <= now) {
        int outage = outageMillis(kind.harm);
        boolean restarts = outage > 0 && kind.harm != Kind.Harm.PAUSE;
        backAt.put(machine, now + outage + (restarts ? RESTART_MILLIS : 0));
        return new Fault(
            kind,
            machine,
            Duration.ofMillis(now - previous),
            Duration.ofMillis(outage),
            random.nextLong());
      }
      now += 10;
    }
  }

  private int outageMillis(Kind.Harm harm) {
    return switch (harm) {
      case KILL, TERMINATE, DESTROY -> random.nextInt(200, 3000);
      // Some outlast a ZooKeeper session and the limit on a connection's silence.
      case PAUSE ->
          random.nextInt(4) == 0 ? random.nextInt(10_500, 14_000) : random.nextInt(300, 4000);
      case WIPE, FLIP_CACHED, FLIP_STORED -> 0;
    };
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
