package dev.cistern.benchmarks;

import com.google.common.io.Closer;
import dev.cistern.benchmarks.report.Report;
import dev.cistern.benchmarks.report.Results;
import dev.cistern.benchmarks.systems.Setup;
import dev.cistern.benchmarks.systems.Variant;
import dev.cistern.benchmarks.workloads.Job;
import dev.cistern.benchmarks.workloads.Workload;
import dev.cistern.testkit.spark.Checksum;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** Runs each workload on each system in turn. Progress goes to stderr and tables to stdout. */
@Command(
    name = "benchmarks/run",
    sortOptions = false,
    description = "Times Spark jobs on Cistern and its peers, and checks their answers.")
public final class Benchmark implements Callable<Integer> {
  @Mixin private Options options = new Options();

  private final Map<Workload.Group, Results> results = new EnumMap<>(Workload.Group.class);

  public static void main(String[] args) {
    CommandLine command =
        new CommandLine(new Benchmark())
            .setExecutionExceptionHandler(
                (failure, line, parsed) -> {
                  if (!(failure instanceof IOException
                      || failure instanceof IllegalArgumentException)) {
                    throw failure;
                  }
                  line.getErr().println("Error: " + failure.getMessage());
                  return 1;
                });
    System.exit(command.execute(args));
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    options.validate();
    List<Workload> workloads = options.workloads();
    try (Closer running = Closer.create()) {
      Contender reference = running.register(start(Variant.BUILT_IN));
      List<Contender> contenders = new ArrayList<>();
      for (Variant system : options.systems()) {
        contenders.add(system == Variant.BUILT_IN ? reference : running.register(start(system)));
      }
      for (Workload workload : workloads) {
        System.err.printf(
            "%s (%d of %d)%n", workload.name(), workloads.indexOf(workload) + 1, workloads.size());
        measure(
            workload,
            reference,
            contenders.stream().filter(c -> c.variant().canRun(workload)).toList());
      }
      printReport();
    }
    return 0;
  }

  private Contender start(Variant system) throws IOException, InterruptedException {
    Path dir = options.dir.toAbsolutePath().resolve("systems").resolve(system.toString());
    System.err.println("Starting " + system + " in " + dir);
    FileUtils.deleteDirectory(dir.toFile());
    Setup setup =
        new Setup(dir, options.workerOptions, options.cisternSettings, options.celebornSettings);
    return new Contender(system, setup, options.sparkSettings, options.sparkOptions);
  }

  private void measure(Workload workload, Contender reference, List<Contender> contenders)
      throws IOException, InterruptedException {
    Checksum expected = run(reference, workload, "warm-up", null).answer();
    for (Contender contender : contenders) {
      if (!contender.equals(reference)) {
        run(contender, workload, "warm-up", expected);
      }
    }
    Results group = results.computeIfAbsent(workload.group(), unused -> new Results());
    List<Contender> order = new ArrayList<>(contenders);
    for (int round = 1; round <= options.runs; round++) {
      for (Contender contender : order) {
        Contender.Result result = run(contender, workload, "run " + round, expected);
        group.add(workload.name(), contender.variant().toString(), result.sample());
      }
      // So that no system always goes first.
      Collections.rotate(order, 1);
    }
  }

  private Contender.Result run(
      Contender contender, Workload workload, String label, @Nullable Checksum expected)
      throws IOException, InterruptedException {
    String tables = options.dir.toAbsolutePath().resolve("tpch").toString();
    Contender.Result result =
        contender.run(workload, new Job.Sizes(options.scale, options.tpchScale, tables), expected);
    System.err.printf(
        Locale.ROOT,
        "  %-8s %-18s %7.2f s  %s%n",
        label,
        contender.variant(),
        result.sample().seconds(),
        result.answer());
    return result;
  }

  private void printReport() {
    List<Variant> systems = options.systems();
    Variant subject =
        systems.stream().filter(Variant::isCistern).findFirst().orElse(systems.get(0));
    List<String> names = systems.stream().map(Variant::toString).toList();
    results.forEach(
        (group, samples) ->
            System.out.printf(
                "%n## %s: scale %s, runs %d, cores %d%n%n%s",
                group.name().toLowerCase(Locale.ROOT),
                group == Workload.Group.TPCH ? options.tpchScale : options.scale,
                options.runs,
                Runtime.getRuntime().availableProcessors(),
                new Report(samples, names, subject.toString())));
  }
}
