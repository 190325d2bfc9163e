package dev.cistern.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cistern.simulation.Simulation.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Runs {@code -Dseeds} seeds from {@code -Dseed}; see docs/simulation.md. */
final class SimulationTest {
  private static final int QUICK_SHARE = 300;
  private static final long FIRST = Long.getLong("seed", 0);
  private static final int SEEDS =
      Integer.getInteger("seeds", Long.getLong("seed") == null ? QUICK_SHARE : 1);

  @Test
  @Timeout(value = 2, unit = TimeUnit.HOURS)
  void everySeedKeepsThePromises() {
    List<Outcome> passed = new ArrayList<>();
    List<AssertionError> failed = new ArrayList<>();
    for (long seed = FIRST; seed < FIRST + SEEDS; seed++) {
      try {
        passed.add(Simulation.run(seed));
      } catch (AssertionError e) {
        System.out.println(e.getMessage().lines().findFirst().orElseThrow());
        failed.add(e);
      }
    }
    System.out.printf(
        "%d seeds passed: %d events, %d faults, %d slots, %d attempts lost and rerun; trace %x%n",
        passed.size(),
        passed.stream().mapToLong(Outcome::steps).sum(),
        passed.stream().mapToLong(outcome -> outcome.faults().size()).sum(),
        passed.stream().mapToLong(Outcome::slots).sum(),
        passed.stream().mapToLong(Outcome::reruns).sum(),
        passed.stream().map(Outcome::trace).toList().hashCode());
    if (!failed.isEmpty()) {
      throw new AssertionError(
          "%d of %d seeds failed. Replay one with -Dseed.".formatted(failed.size(), SEEDS),
          failed.get(0));
    }
    if (SEEDS >= QUICK_SHARE) {
      assertThat(passed).flatMap(Outcome::faults).contains(Faults.Kind.values());
      assertThat(passed).anyMatch(outcome -> outcome.reruns() > 0);
    }
  }

  @Test
  void aSeedReplaysEventForEvent() {
    List<Outcome> first = LongStream.range(0, 20).mapToObj(Simulation::run).toList();

    assertThat(LongStream.range(0, 20).mapToObj(Simulation::run).toList()).isEqualTo(first);
    assertThat(first).extracting(Outcome::trace).doesNotHaveDuplicates();
  }
}
