package dev.cistern.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cistern.chaos.cluster.Cluster;
import dev.cistern.chaos.driver.Driver;
import dev.cistern.chaos.driver.Job;
import dev.cistern.chaos.driver.Outcome;
import dev.cistern.chaos.jobs.Exchange;
import dev.cistern.chaos.jobs.Gate;
import dev.cistern.testkit.spark.Checksum;
import dev.cistern.testkit.spark.LocalCluster;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Future;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/** One cluster with two workers and one Spark JVM, shared by the tests and mended before each. */
final class Rig implements AutoCloseable {
  /** Short enough for an outage to outlast it. */
  static final Duration LEASE = Duration.ofSeconds(30);

  static final Path DIR = LocalCluster.projectHome().resolve("chaos/target/it");

  final Cluster cluster;
  private final Map<Job<Checksum>, Checksum> rightAnswers = new HashMap<>();
  private Driver driver;
  private int drivers;
  private Checksum right;

  /** Passes the rig to a test's constructor or method. */
  static final class Shared implements ParameterResolver {
    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
      return parameter.getParameter().getType() == Rig.class;
    }

    @Override
    public Rig resolveParameter(ParameterContext parameter, ExtensionContext context) {
      return context
          .getRoot()
          .getStore(ExtensionContext.Namespace.GLOBAL)
          .getOrComputeIfAbsent(Rig.class);
    }
  }

  Rig() throws IOException {
    Map<String, String> settings = new HashMap<>(Cluster.CRAMPED);
    settings.put("coordinator.lease", LEASE.toSeconds() + "s");
    cluster = new Cluster(DIR.resolve("shared"), 2, settings);
    driver = newDriver();
  }

  Driver driver() {
    return driver;
  }

  Driver newDriver() throws IOException {
    return new Driver(DIR.resolve("shared/spark-" + ++drivers), Driver.SMALL_HEAP);
  }

  Gate gate() throws IOException {
    return Gate.in(DIR.resolve("shared"));
  }

  void prepare(Job<Checksum> unheld) throws IOException {
    prepare(unheld, Map.of());
  }

  /**
   * Learns the job's answer from the built-in shuffle, and starts a new application on a whole and
   * empty cluster. So whatever an earlier test's faults leave behind fails the next.
   */
  void prepare(Job<Checksum> unheld, Map<String, String> settings) throws IOException {
    if (driver.isBusy()) {
      driver.close();
      driver = newDriver();
    }
    cluster.heal();
    if (!rightAnswers.containsKey(unheld)) {
      driver.useBuiltIn();
      rightAnswers.put(unheld, driver.run(unheld).answer());
    }
    right = rightAnswers.get(unheld);
    Map<String, String> all = new HashMap<>(cluster.sparkSettings(1));
    all.putAll(settings);
    driver.use(all);
    cluster.awaitEmpty();
  }

  /** Starts an exchange, and returns once its map stage has ended. */
  Held write(int partitions) throws IOException {
    Gate written = gate();
    return hold(new Exchange(partitions, Gate.OPEN, Gate.OPEN, written), written, 1);
  }

  Held write() throws IOException {
    return write(Exchange.PARTITIONS);
  }

  /** Starts an exchange, and returns once the maps before {@link Exchange#LATE} have ended. */
  Held writeEarlyMaps() throws IOException {
    Gate late = gate();
    return hold(
        new Exchange(Exchange.PARTITIONS, late, Gate.OPEN, Gate.OPEN), late, Driver.TASKS_AT_ONCE);
  }

  Held hold(Job<Checksum> job, Gate gate, int threads) {
    return new Held(driver.submit(job), gate, threads);
  }

  /** Runs a job whose answer must be the prepared one. */
  Outcome<Checksum> run(Job<Checksum> job) throws IOException {
    return finish(driver.submit(job));
  }

  Outcome<Checksum> finish(Future<Outcome<Checksum>> job) throws IOException {
    Outcome<Checksum> outcome = driver.finish(job);
    assertThat(outcome.answer()).isEqualTo(right);
    return outcome;
  }

  static void assertUndisturbed(Outcome<?> outcome) {
    assertThat(outcome.reruns()).as("maps rerun").isEmpty();
    assertThat(outcome.failedTasks()).as("failed tasks").isZero();
  }

  @Override
  public void close() throws IOException {
    driver.close();
    cluster.close();
  }

  /** A job that waits at a gate. */
  final class Held {
    private final Future<Outcome<Checksum>> job;
    private final Gate gate;

    private Held(Future<Outcome<Checksum>> job, Gate gate, int threads) {
      this.job = job;
      this.gate = gate;
      gate.awaitHeld(threads, job);
    }

    /** Lets it go on to its next gate. */
    Held advanceTo(Gate next, int threads) throws IOException {
      gate.open();
      return new Held(job, next, threads);
    }

    /** Lets it run to its end, which must be the right answer. */
    Outcome<Checksum> finish() throws IOException {
      gate.open();
      return Rig.this.finish(job);
    }

    void finishUndisturbed() throws IOException {
      assertUndisturbed(finish());
    }
  }
}
