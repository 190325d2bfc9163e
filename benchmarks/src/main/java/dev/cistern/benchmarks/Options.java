package dev.cistern.benchmarks;

import dev.cistern.benchmarks.systems.Variant;
import dev.cistern.benchmarks.workloads.Workload;
import dev.cistern.benchmarks.workloads.Workloads;
import dev.cistern.testkit.spark.LocalCluster;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine.Option;

/** The command line. */
final class Options {
  @Option(
      names = {"-w", "--workloads"},
      split = ",",
      paramLabel = "NAME",
      description = "Workloads, or the groups core, paths and tpch. Default: core.")
  List<String> workloadNames = List.of("core");

  @Option(
      names = {"-s", "--systems"},
      split = ",",
      paramLabel = "NAME",
      description =
          "Any of: ${COMPLETION-CANDIDATES}. Default: built-in, cistern, and celeborn if CELEBORN_HOME is set.")
  List<Variant> systemsGiven = List.of();

  @Option(names = "--floor", description = "Also run the floor: the same rows with no shuffle.")
  boolean floor;

  @Option(
      names = {"-n", "--runs"},
      description = "Timed runs after the warm-up. Default: 3.")
  int runs = 3;

  @Option(names = "--scale", description = "Multiplies the rows, or the jobs of tiny. Default: 1.")
  double scale = 1;

  @Option(
      names = "--tpch-scale",
      paramLabel = "<factor>",
      description = "The TPC-H scale factor. Default: 1.")
  double tpchScale = 1;

  @Option(
      names = "--conf",
      paramLabel = "KEY=VALUE",
      description = "A Spark setting, for all systems.")
  Map<String, String> sparkSettings = new HashMap<>();

  @Option(
      names = "--set",
      paramLabel = "KEY=VALUE",
      description = "A setting of Cistern's servers.")
  Map<String, String> cisternSettings = new HashMap<>();

  @Option(
      names = "--celeborn-set",
      paramLabel = "KEY=VALUE",
      description = "A setting of Celeborn's servers and client.")
  Map<String, String> celebornSettings = new HashMap<>();

  @Option(
      names = "--spark-jvm",
      paramLabel = "OPTION",
      description = "An option for each Spark JVM.")
  List<String> sparkOptions = new ArrayList<>();

  @Option(
      names = "--worker-jvm",
      paramLabel = "OPTION",
      description = "An option for each worker's JVM.")
  List<String> workerOptions = new ArrayList<>();

  @Option(
      names = "--dir",
      description = "For shuffle data, logs and TPC-H tables. Default: benchmarks/target/work.")
  Path dir = LocalCluster.projectHome().resolve("benchmarks/target/work");

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Shows this text.")
  boolean help;

  /** A group leaves PySpark out where there is no Spark distribution. */
  List<Workload> workloads() {
    boolean python = isSet("SPARK_HOME") || workloadNames.contains(Workloads.PYSPARK.name());
    return workloadNames.stream()
        .flatMap(name -> Workloads.named(name).stream())
        .filter(workload -> python || !workload.equals(Workloads.PYSPARK))
        .distinct()
        .toList();
  }

  List<Variant> systems() {
    Stream<Variant> chosen =
        systemsGiven.isEmpty()
            ? Stream.of(Variant.BUILT_IN, Variant.CISTERN, Variant.CELEBORN)
                .filter(system -> !system.isCeleborn() || isSet("CELEBORN_HOME"))
            : systemsGiven.stream();
    return Stream.concat(chosen, floor ? Stream.of(Variant.FLOOR) : Stream.empty())
        .distinct()
        .toList();
  }

  void validate() {
    require(runs > 0, "--runs must be at least 1");
    require(scale > 0, "--scale must be above 0");
    require(tpchScale > 0, "--tpch-scale must be above 0");
    require(
        isSet("SPARK_HOME") || !workloads().contains(Workloads.PYSPARK),
        "The workload pyspark needs SPARK_HOME, the folder of a Spark 3.5 distribution");
    require(
        isSet("CELEBORN_HOME") || systems().stream().noneMatch(Variant::isCeleborn),
        "Celeborn needs CELEBORN_HOME, the folder of its binary release");
  }

  private static void require(boolean condition, String problem) {
    if (!condition) {
      throw new IllegalArgumentException(problem);
    }
  }

  private static boolean isSet(String variable) {
    return !System.getenv().getOrDefault(variable, "").isEmpty();
  }
}
