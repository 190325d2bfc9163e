package dev.cistern.load;

import dev.cistern.core.settings.Settings;
import dev.cistern.testkit.spark.LocalCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Runs a worker and a plain copy in turn, and prints the medians as a Markdown table. */
@Command(
    name = "benchmarks/load",
    mixinStandardHelpOptions = true,
    showDefaultValues = true,
    description = "Measures one worker's push and read throughput, with no engine.")
public final class LoadDriver implements Callable<Integer> {
  private static final int WARM_UPS = 2;

  @Option(names = "--megabytes", split = ",", description = "The sizes of the shuffles.")
  private List<Integer> megabytes = List.of(500, 2000);

  @Option(names = "--runs", description = "Timed runs of each size.")
  private int runs = 5;

  @Option(names = "--dir", description = "For the worker's cache and the copy's file.")
  private Path dir = LocalCluster.projectHome().resolve("load-driver/target/work");

  public static void main(String[] args) {
    System.exit(new CommandLine(new LoadDriver()).execute(args));
  }

  @Override
  public Integer call() throws Exception {
    ExecutorService tasks = Executors.newFixedThreadPool(2);
    try (LocalCluster cluster =
            LocalCluster.in(Files.createDirectories(dir)).workers(1).store("none").start();
        ShuffleLoad load =
            new ShuffleLoad(
                Settings.under("spark.cistern.", cluster.sparkProperties()),
                cluster.worker(1),
                tasks)) {
      System.out.println("| MB | Server | push MB/s | per core | read MB/s | per core |");
      System.out.println("|---|---|---|---|---|---|");
      for (int size : megabytes) {
        List<Cost.Round> worker = new ArrayList<>();
        List<Cost.Round> plain = new ArrayList<>();
        for (int run = 0; run < WARM_UPS + runs; run++) {
          worker.add(load.run(size * 1_000_000L));
          awaitEmpty(cluster.workerDir(1));
          plain.add(PlainCopy.run(dir.resolve("plain-copy"), size * 1_000_000L, tasks));
        }
        print(size, "worker", worker);
        print(size, "plain copy", plain);
      }
    } finally {
      tasks.shutdownNow();
    }
    return 0;
  }

  /** The worker deletes in the background, which must not slow the copy. */
  private static void awaitEmpty(Path cache) throws IOException, InterruptedException {
    boolean empty = false;
    while (!empty) {
      Thread.sleep(200);
      try (Stream<Path> files = Files.list(cache)) {
        empty = files.noneMatch(file -> file.toString().endsWith(".segment"));
      }
    }
  }

  private static void print(int size, String server, List<Cost.Round> rounds) {
    System.out.printf(
        Locale.ROOT,
        "| %,d | %s | %,.0f | %,.0f | %,.0f | %,.0f |%n",
        size,
        server,
        median(rounds, round -> round.push().megabytesPerSecond()),
        median(rounds, round -> round.push().megabytesPerCoreSecond()),
        median(rounds, round -> round.read().megabytesPerSecond()),
        median(rounds, round -> round.read().megabytesPerCoreSecond()));
  }

  private static double median(List<Cost.Round> rounds, ToDoubleFunction<Cost.Round> figure) {
    double[] sorted = rounds.stream().skip(WARM_UPS).mapToDouble(figure).sorted().toArray();
    return sorted[sorted.length / 2];
  }
}
