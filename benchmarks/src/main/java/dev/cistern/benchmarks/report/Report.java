package dev.cistern.benchmarks.report;

import static dev.cistern.benchmarks.report.Results.median;

import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/**
 * The tables for one group of workloads.
 *
 * @param subject the system whose speed is compared with each of the others
 */
public record Report(Results results, List<String> systems, String subject) {
  private static final String ABSENT = "-";

  private record Cost(String title, int decimals, ToDoubleFunction<Sample> measure) {}

  private static final List<Cost> COSTS =
      List.of(
          new Cost("read s", 2, Sample::readSeconds),
          new Cost("Spark CPU s", 2, Sample::sparkCpu),
          new Cost("worker CPU s", 2, Sample::workerCpu),
          new Cost("service CPU s", 2, Sample::serviceCpu),
          new Cost("worker peak MB", 0, sample -> sample.workerPeakBytes() / 1e6),
          new Cost("written MB", 1, sample -> sample.bytesWritten() / 1e6),
          new Cost("PUTs", 0, sample -> (double) sample.requests().puts()),
          new Cost("GETs", 0, sample -> (double) sample.requests().gets()),
          new Cost("requests", 0, sample -> (double) sample.requests().all()));

  @Override
  public String toString() {
    List<String> others = systems.stream().filter(system -> !system.equals(subject)).toList();
    String speedups =
        others.isEmpty()
            ? ""
            : "\nHow many times as fast " + subject + " is as\n\n" + speedups(others);
    return "Seconds: median (fastest-slowest)\n\n"
        + times()
        + speedups
        + "\nCosts: medians\n\n"
        + costs();
  }

  private Table times() {
    Table table = new Table();
    table.row("workload", systems.stream());
    for (String workload : results.workloads()) {
      table.row(workload, systems.stream().map(system -> time(results.samples(workload, system))));
    }
    table.row("total", systems.stream().map(system -> number(results.total(system))));
    return table;
  }

  private Table speedups(List<String> others) {
    Table table = new Table();
    table.row("workload", others.stream());
    for (String workload : results.workloads()) {
      table.row(
          workload,
          others.stream().map(other -> number(results.speedup(workload, subject, other))));
    }
    table.row(
        "geometric mean",
        others.stream().map(other -> number(results.meanSpeedup(subject, other))));
    table.row("total", others.stream().map(other -> number(results.totalSpeedup(subject, other))));
    return table;
  }

  private Table costs() {
    Table table = new Table();
    table.row("run", COSTS.stream().map(Cost::title));
    for (String workload : results.workloads()) {
      for (String system : systems) {
        List<Sample> samples = results.samples(workload, system);
        if (!samples.isEmpty()) {
          Stream<String> cells =
              COSTS.stream().map(cost -> number(median(samples, cost.measure()), cost.decimals()));
          table.row(workload + " on " + system, cells);
        }
      }
    }
    return table;
  }

  private static String time(List<Sample> samples) {
    if (samples.isEmpty()) {
      return ABSENT;
    }
    DoubleSummaryStatistics spread =
        samples.stream().mapToDouble(Sample::seconds).summaryStatistics();
    return String.format(
        Locale.ROOT,
        "%.2f (%.2f-%.2f)",
        median(samples, Sample::seconds),
        spread.getMin(),
        spread.getMax());
  }

  private static String number(OptionalDouble value) {
    return value.isPresent() ? number(value.getAsDouble(), 2) : ABSENT;
  }

  private static String number(double value, int decimals) {
    return String.format(Locale.ROOT, "%." + decimals + "f", value);
  }
}
