package dev.cistern.chaos;

import dev.cistern.chaos.cluster.Cluster;
import dev.cistern.chaos.cluster.Server;
import dev.cistern.chaos.driver.Driver;
import dev.cistern.chaos.driver.Outcome;
import dev.cistern.chaos.jobs.Exchange;
import dev.cistern.chaos.jobs.Gate;
import dev.cistern.core.wire.ClusterStatus;
import dev.cistern.testkit.spark.Checksum;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Future;
import java.util.function.Consumer;

/** Times recoveries from single faults, on a cluster that is otherwise well. */
final class Recoveries {
  static final String MISSED = "MISSED";

  private final Cluster cluster;
  private final Driver driver;
  private final Path dir;

  Recoveries(Cluster cluster, Driver driver, Path dir) {
    this.cluster = cluster;
    this.driver = driver;
    this.dir = dir;
  }

  String measure() throws IOException {
    driver.useBuiltIn();
    Checksum right = driver.run(Exchange.UNHELD).answer();
    driver.use(cluster.sparkSettings(1));
    return "| Recovery | Seconds | Goal |\n|---|--:|---|\n"
        + row("A new leader after SIGKILL", failover(Server::kill), 10)
        + row("A new leader after SIGTERM", failover(Server::terminate), 1)
        + row(
            "A job's delay when one of two unreplicated workers dies after the offload",
            delay(right),
            5);
  }

  private double failover(Consumer<Server> fault) throws IOException {
    ClusterStatus before = cluster.awaitLeader(0);
    long start = System.nanoTime();
    fault.accept(cluster.leaderOf(before));
    cluster.awaitLeader(before.getEpoch());
    double seconds = secondsSince(start);
    cluster.heal();
    return seconds;
  }

  private double delay(Checksum right) throws IOException {
    List<Server> workers = cluster.workers();
    for (Server spare : workers.subList(2, workers.size())) {
      spare.terminate();
      spare.awaitExit();
    }
    // The first run warms the JVMs.
    read(right, () -> {});
    double undisturbed = read(right, () -> {});
    double disturbed = read(right, () -> Cluster.destroy(workers.get(0)));
    cluster.heal();
    return disturbed - undisturbed;
  }

  /** The time from the fault to the job's end. */
  private double read(Checksum right, Runnable fault) throws IOException {
    Gate written = Gate.in(dir);
    Future<Outcome<Checksum>> job = driver.submit(Exchange.heldAfterWriting(written));
    written.awaitHeld(1, job);
    cluster.awaitOffload();
    long start = System.nanoTime();
    fault.run();
    written.open();
    Outcome<Checksum> outcome = driver.finish(job);
    double seconds = secondsSince(start);
    Load.requireAnswer(outcome, right);
    if (!outcome.reruns().isEmpty()) {
      throw new IOException("Map tasks were rerun after their offload: " + outcome.reruns());
    }
    return seconds;
  }

  private static double secondsSince(long start) {
    return (System.nanoTime() - start) / 1e9;
  }

  private static String row(String what, double seconds, int goal) {
    return String.format(
        Locale.ROOT,
        "| %s | %.2f | under %d: %s |%n",
        what,
        seconds,
        goal,
        seconds < goal ? "met" : MISSED);
  }
}
