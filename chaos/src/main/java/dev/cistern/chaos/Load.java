package dev.cistern.chaos;

import static java.util.Objects.requireNonNull;

import dev.cistern.chaos.driver.Driver;
import dev.cistern.chaos.driver.Outcome;
import dev.cistern.chaos.faults.Tally;
import dev.cistern.chaos.jobs.Mixed;
import dev.cistern.testkit.spark.Checksum;
import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Keeps a driver busy with jobs, and checks each answer against the built-in shuffle's. */
final class Load {
  private static final int SALTS = 2;
  private static final Duration REST = Duration.ofSeconds(2);

  private final Map<Mixed, Checksum> expected = new LinkedHashMap<>();
  private volatile boolean stopped;

  /** Works out the right answers. */
  Load(Driver driver) throws IOException {
    driver.useBuiltIn();
    for (int salt = 0; salt < SALTS; salt++) {
      for (Mixed.Shape shape : Mixed.Shape.values()) {
        expected.put(
            new Mixed(shape, salt, REST),
            driver.run(new Mixed(shape, salt, Duration.ZERO)).answer());
      }
    }
  }

  /** Runs one job after another until it is stopped or one goes wrong. */
  void run(Driver driver, int replicas, Tally tally) {
    List<Mixed> jobs = List.copyOf(expected.keySet());
    for (int turn = 2 * replicas; !stopped; turn++) {
      Mixed job = jobs.get(turn % jobs.size());
      String name = job.shape().name().toLowerCase(Locale.ROOT) + ", replicas=" + replicas;
      try {
        Outcome<Checksum> outcome = driver.run(job);
        requireAnswer(outcome, requireNonNull(expected.get(job)));
        tally.rightAnswer(name, outcome);
      } catch (IOException | RuntimeException e) {
        tally.fail(name, e);
        return;
      }
    }
  }

  /** Lets the running jobs finish. */
  void stop() {
    stopped = true;
  }

  static void requireAnswer(Outcome<Checksum> outcome, Checksum right) throws IOException {
    if (!outcome.answer().equals(right)) {
      throw new IOException("Wrong answer: " + outcome.answer() + " instead of " + right);
    }
  }
}
