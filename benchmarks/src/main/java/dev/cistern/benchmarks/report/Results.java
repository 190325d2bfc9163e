package dev.cistern.benchmarks.report;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.function.ToDoubleFunction;

/** The samples of one group of workloads, and the arithmetic on them. */
public final class Results {
  private final Map<String, Map<String, List<Sample>>> byWorkload = new LinkedHashMap<>();

  public void add(String workload, String system, Sample sample) {
    byWorkload
        .computeIfAbsent(workload, name -> new LinkedHashMap<>())
        .computeIfAbsent(system, name -> new ArrayList<>())
        .add(sample);
  }

  List<String> workloads() {
    return List.copyOf(byWorkload.keySet());
  }

  List<Sample> samples(String workload, String system) {
    return byWorkload.getOrDefault(workload, Map.of()).getOrDefault(system, List.of());
  }

  static double median(List<Sample> samples, ToDoubleFunction<Sample> measure) {
    double[] sorted = samples.stream().mapToDouble(measure).sorted().toArray();
    return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
  }

  /** How many times as fast {@code subject} is as {@code other}, if both ran the workload. */
  OptionalDouble speedup(String workload, String subject, String other) {
    return shared(subject, other).contains(workload)
        ? OptionalDouble.of(seconds(workload, other) / seconds(workload, subject))
        : OptionalDouble.empty();
  }

  /** The geometric mean of the speed-ups, over the workloads that both ran. */
  OptionalDouble meanSpeedup(String subject, String other) {
    return shared(subject, other).stream()
        .mapToDouble(workload -> Math.log(speedup(workload, subject, other).orElseThrow()))
        .average()
        .stream()
        .map(Math::exp)
        .findAny();
  }

  /** The ratio of the sums of medians, over the workloads that both ran. */
  OptionalDouble totalSpeedup(String subject, String other) {
    List<String> shared = shared(subject, other);
    return shared.isEmpty()
        ? OptionalDouble.empty()
        : OptionalDouble.of(total(shared, other) / total(shared, subject));
  }

  /** The sum of a system's medians, if it ran every workload. */
  OptionalDouble total(String system) {
    return shared(system, system).equals(workloads())
        ? OptionalDouble.of(total(workloads(), system))
        : OptionalDouble.empty();
  }

  private double total(List<String> workloads, String system) {
    return workloads.stream().mapToDouble(workload -> seconds(workload, system)).sum();
  }

  private double seconds(String workload, String system) {
    return median(samples(workload, system), Sample::seconds);
  }

  private List<String> shared(String one, String other) {
    return workloads().stream()
        .filter(
            workload -> !samples(workload, one).isEmpty() && !samples(workload, other).isEmpty())
        .toList();
  }
}
