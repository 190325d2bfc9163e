package dev.cistern.console.metrics;

import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.CounterSnapshot.CounterDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.util.Map;

/** The values of one scrape that a server keeps itself. Names get the prefix {@code cistern_}. */
final class Readings {
  private static final String PREFIX = "cistern_";

  private final MetricSnapshots.Builder snapshots = MetricSnapshots.builder();

  Readings gauge(String name, String help, double value) {
    return gauges(name, help, Map.of(Labels.EMPTY, value));
  }

  Readings gauges(String name, String help, Map<Labels, ? extends Number> values) {
    GaugeSnapshot.Builder gauge = GaugeSnapshot.builder().name(PREFIX + name).help(help);
    values.forEach(
        (labels, value) ->
            gauge.dataPoint(
                GaugeDataPointSnapshot.builder()
                    .labels(labels)
                    .value(value.doubleValue())
                    .build()));
    snapshots.metricSnapshot(gauge.build());
    return this;
  }

  /** The name gets the suffix {@code _total}. */
  Readings counter(String name, String help, long value) {
    return counters(name, help, Map.of(Labels.EMPTY, value));
  }

  Readings counters(String name, String help, Map<Labels, Long> values) {
    CounterSnapshot.Builder counter = CounterSnapshot.builder().name(PREFIX + name).help(help);
    values.forEach(
        (labels, value) ->
            counter.dataPoint(
                CounterDataPointSnapshot.builder()
                    .labels(labels)
                    .value(value.doubleValue())
                    .build()));
    snapshots.metricSnapshot(counter.build());
    return this;
  }

  MetricSnapshots build() {
    return snapshots.build();
  }
}
