package dev.cistern.chaos.faults;

import dev.cistern.chaos.cluster.Cluster;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;

/** An endless series of faults that depends on nothing but the seed. */
final class Schedule {
  private static final int LONGEST_GAP_MILLIS = 2400;

  private final SplittableRandom random;
  private final Cluster cluster;
  private final List<Kind> lots =
      Arrays.stream(Kind.values())
          .flatMap(kind -> Collections.nCopies(kind.weight, kind).stream())
          .toList();

  Schedule(long seed, Cluster cluster) {
    this.random = new SplittableRandom(seed);
    this.cluster = cluster;
  }

  Fault next() {
    Kind kind = pick(lots);
    return new Fault(
        kind,
        pick(kind.target.in(cluster)),
        Duration.ofMillis(random.nextInt(LONGEST_GAP_MILLIS)),
        Duration.ofMillis(outageMillis(kind.harm)),
        random.nextLong());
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
