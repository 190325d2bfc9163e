package dev.cistern.examples;

import com.google.errorprone.annotations.FormatMethod;
import dev.cistern.examples.SalesJob.Progress;
import dev.cistern.testkit.spark.ChildProcess;
import dev.cistern.testkit.spark.LocalCluster;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeoutException;
import org.apache.commons.io.FileUtils;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Row;

/** {@code cistern demo}: kills every worker in the middle of a Spark job, which still finishes. */
public final class Demo {
  private static final int WORKERS = 2;

  private final Path dir;
  private boolean passed = true;

  private Demo(Path dir) {
    this.dir = dir;
  }

  public static void main(String[] args) throws IOException {
    if (args.length > 0) {
      System.out.println("Usage: cistern demo");
      System.out.println("Runs a Spark job that survives the loss of every worker.");
      System.exit(List.of("-h", "--help").contains(args[0]) ? 0 : 2);
    }
    Locale.setDefault(Locale.ROOT);
    Path dir = Files.createTempDirectory("cistern-demo-");
    boolean passed = false;
    try {
      passed = new Demo(dir).run();
    } catch (Exception e) {
      System.err.println("cistern: " + e);
    }
    if (passed) {
      FileUtils.deleteDirectory(dir.toFile());
    } else {
      System.err.println("cistern: The demo failed. Its logs are in " + dir);
    }
    System.exit(passed ? 0 : 1);
  }

  private boolean run() throws IOException, InterruptedException, TimeoutException {
    try (LocalCluster cluster = LocalCluster.in(dir.resolve("cluster")).workers(WORKERS).start()) {
      say("Started a coordinator and %d workers, with a folder as the store.", WORKERS);
      List<String> expected;
      try (SalesJob job = new SalesJob(dir.resolve("spark"), Map.of())) {
        expected = job.runReduceStage(job.runMapStages());
      }
      say(
          "Spark's built-in shuffle joined %,d orders with %,d customers and summed them.",
          SalesJob.ORDERS, SalesJob.CUSTOMERS);
      try (SalesJob job = new SalesJob(dir.resolve("spark"), cluster.sparkProperties())) {
        runWithoutWorkers(job, cluster, expected);
      }
    }
    return passed;
  }

  private void runWithoutWorkers(SalesJob job, LocalCluster cluster, List<String> expected)
      throws IOException, InterruptedException, TimeoutException {
    JavaRDD<Row> reduceStage = job.runMapStages();
    Progress before = job.progress();
    say("The same query on Cistern: %d map tasks have pushed their rows.", before.mapTasks());

    awaitOffload(cluster);
    Collection<File> objects =
        FileUtils.listFiles(cluster.dir().resolve("store").toFile(), null, true);
    long bytes = objects.stream().mapToLong(File::length).sum();
    say("The workers offloaded %,d bytes to the store, in %d objects.", bytes, objects.size());

    for (int number = 1; number <= WORKERS; number++) {
      ProcessHandle worker = cluster.worker(number);
      worker.destroyForcibly();
      worker.onExit().join();
      FileUtils.deleteDirectory(cluster.workerDir(number).toFile());
    }
    say("Killed every worker with SIGKILL and deleted its disk. Now the reduce stage runs.%n");

    List<String> answer = job.runReduceStage(reduceStage);
    Progress after = job.progress();
    long rowsRead = after.shuffledRowsRead() - before.shuffledRowsRead();
    check(
        bytes > 0 && rowsRead == SalesJob.ORDERS + SalesJob.CUSTOMERS,
        "%,d shuffled rows came back from the store",
        rowsRead);
    check(
        !answer.isEmpty() && answer.equals(expected),
        "the answer (%,d rows) equals the built-in shuffle's",
        answer.size());
    check(
        before.mapTasks() == SalesJob.MAP_TASKS && after.mapTasks() == SalesJob.MAP_TASKS,
        "no map task ran twice (%d runs of %d tasks)",
        after.mapTasks(),
        SalesJob.MAP_TASKS);
  }

  private void awaitOffload(LocalCluster cluster) throws IOException, InterruptedException {
    ProcessBuilder status =
        new ProcessBuilder(
            LocalCluster.projectHome().resolve("bin/cistern").toString(),
            "status",
            "--wait-offloaded",
            "--timeout=2m",
            "--config=" + cluster.dir().resolve("cistern.yaml"));
    try (ChildProcess child = ChildProcess.start(status, dir.resolve("status.out"))) {
      if (child.process().waitFor() != 0) {
        throw child.failure("The offload did not finish");
      }
    }
  }

  @FormatMethod
  private void check(boolean holds, String claim, Object... values) {
    passed &= holds;
    System.out.println((holds ? "  ok      " : "  FAILED  ") + claim.formatted(values));
  }

  @FormatMethod
  private static void say(String line, Object... values) {
    System.out.println(line.formatted(values));
  }
}
