package dev.cistern.chaos;

import dev.cistern.chaos.cluster.Cluster;
import dev.cistern.chaos.driver.Driver;
import dev.cistern.chaos.faults.Storm;
import dev.cistern.chaos.faults.Tally;
import dev.cistern.testkit.spark.LocalCluster;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import org.awaitility.core.ConditionTimeoutException;
import org.opentest4j.TestAbortedException;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The command. Events go to standard error, and the tally to standard output. */
@Command(
    name = "chaos/run",
    sortOptions = false,
    description =
        "Runs Spark jobs on a real cluster while faults strike it, and checks their answers.")
public final class Chaos implements Callable<Integer> {
  @Option(
      names = "--seed",
      paramLabel = "S",
      description = "Chooses the faults. Default: a new one.")
  long seed = new Random().nextInt(1_000_000);

  @Option(
      names = "--faults",
      paramLabel = "N",
      description = "How many faults must land. Default: 200. With 0, it times recoveries instead.")
  int faults = 200;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Shows this help.")
  boolean help;

  private final Path dir = LocalCluster.projectHome().resolve("chaos/target/run");

  public static void main(String[] args) {
    System.exit(new CommandLine(new Chaos()).execute(args));
  }

  @Override
  public Integer call() throws InterruptedException, ExecutionException {
    if (faults < 0) {
      System.err.println("--faults must be 0 or more.");
      return CommandLine.ExitCode.USAGE;
    }
    System.err.println("Seed " + seed + ". The logs are in " + dir);
    try (Cluster cluster = new Cluster(dir, 3, Cluster.CRAMPED);
        Driver single = new Driver(dir.resolve("replicas-1"), Driver.SMALL_HEAP)) {
      cluster.heal();
      if (faults > 0) {
        return survives(cluster, single) ? 0 : 1;
      }
      String table = new Recoveries(cluster, single, dir).measure();
      System.out.print(table);
      return table.contains(Recoveries.MISSED) ? 1 : 0;
    } catch (IOException | ConditionTimeoutException | TestAbortedException e) {
      System.out.println("FAILED: " + e.getMessage());
      return 1;
    }
  }

  private boolean survives(Cluster cluster, Driver single)
      throws IOException, InterruptedException, ExecutionException {
    Tally tally = new Tally();
    Load load = new Load(single);
    single.use(cluster.sparkSettings(1));
    long start;
    try (Driver replicated = new Driver(dir.resolve("replicas-2"), Driver.SMALL_HEAP)) {
      replicated.use(cluster.sparkSettings(2));
      List<Thread> jobs =
          List.of(
              new Thread(() -> load.run(single, 1, tally)),
              new Thread(() -> load.run(replicated, 2, tally)));
      jobs.forEach(Thread::start);
      start = System.nanoTime();
      new Storm(seed, cluster, tally).run(faults);
      load.stop();
      for (Thread thread : jobs) {
        thread.join();
      }
    }
    long seconds = Duration.ofNanos(System.nanoTime() - start).toSeconds();
    tally.print(System.out);
    if (tally.isClean()) {
      cluster.heal();
      System.out.printf(
          "Seed %d, %d s: no wrong answer, no hang and no failed job.%n", seed, seconds);
    }
    return tally.isClean();
  }
}
