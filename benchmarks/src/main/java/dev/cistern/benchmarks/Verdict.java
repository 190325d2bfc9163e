package dev.cistern.benchmarks;

import dev.cistern.benchmarks.driver.Messages.Outcome;
import dev.cistern.benchmarks.systems.Variant;
import dev.cistern.testkit.spark.Checksum;
import java.util.Optional;

/** Decides whether a run counts. */
final class Verdict {
  private Verdict() {}

  /** What is wrong with a run that should have gone through {@code manager}, if anything. */
  static Optional<String> fault(
      Variant system, String manager, Checksum expected, Outcome outcome) {
    if (!outcome.answer().equals(expected)) {
      return Optional.of(
          "it gave " + outcome.answer() + ", but the built-in shuffle gave " + expected);
    }
    if (!outcome.manager().equals(manager)) {
      return Optional.of("it used " + outcome.manager() + ", not " + manager);
    }
    if (outcome.localFiles() && system != Variant.BUILT_IN) {
      return Optional.of("it shuffled through Spark's local files");
    }
    if (outcome.bytesWritten() == 0 && system != Variant.FLOOR) {
      return Optional.of("it shuffled nothing");
    }
    if (outcome.failedTasks() > 0) {
      return Optional.of(outcome.failedTasks() + " tasks failed");
    }
    return Optional.empty();
  }
}
