package dev.cistern.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cistern.benchmarks.driver.Messages.Outcome;
import dev.cistern.benchmarks.systems.Variant;
import dev.cistern.testkit.spark.Checksum;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class VerdictTest {
  private static final Checksum RIGHT = new Checksum(10, 0xabc);

  @Test
  void acceptsTheRightAnswerFromTheRightManager() {
    assertThat(fault(RIGHT, 100, 0, "ours", false)).isEmpty();
  }

  @Test
  void rejectsAnotherHashOrCount() {
    assertThat(fault(new Checksum(10, 0xabd), 100, 0, "ours", false).orElseThrow())
        .contains("abd", "the built-in shuffle gave", "abc");
    assertThat(fault(new Checksum(11, 0xabc), 100, 0, "ours", false).orElseThrow())
        .contains("11 rows", "10 rows");
  }

  @Test
  void rejectsAJobThatTheSystemDidNotCarry() {
    assertThat(fault(RIGHT, 100, 0, "sort", false)).hasValue("it used sort, not ours");
    assertThat(fault(RIGHT, 100, 0, "ours", true))
        .hasValue("it shuffled through Spark's local files");
    assertThat(fault(RIGHT, 0, 0, "ours", false)).hasValue("it shuffled nothing");
  }

  @Test
  void rejectsAJobThatNeededRetries() {
    assertThat(fault(RIGHT, 100, 2, "ours", false)).hasValue("2 tasks failed");
  }

  private static Optional<String> fault(
      Checksum answer, long bytes, int failedTasks, String manager, boolean localFiles) {
    Outcome outcome = new Outcome(answer, 1, 1, bytes, failedTasks, manager, localFiles);
    return Verdict.fault(Variant.CISTERN, "ours", RIGHT, outcome);
  }
}
