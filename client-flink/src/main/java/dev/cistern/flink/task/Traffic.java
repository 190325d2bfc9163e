package dev.cistern.flink.task;

import java.util.concurrent.atomic.LongAdder;
import org.apache.flink.metrics.MetricGroup;
import org.jspecify.annotations.Nullable;

/** The bytes that a task or a TaskManager has moved through Cistern, as stored. Thread-safe. */
final class Traffic {
  private final LongAdder written = new LongAdder();
  private final LongAdder read = new LongAdder();
  private final MetricGroup group;
  private final @Nullable Traffic whole;

  Traffic(MetricGroup shuffleGroup, @Nullable Traffic whole) {
    this.group = shuffleGroup.addGroup("Cistern");
    this.whole = whole;
    group.gauge("bytesWritten", written::sum);
    group.gauge("bytesRead", read::sum);
  }

  MetricGroup group() {
    return group;
  }

  void wrote(long bytes) {
    written.add(bytes);
    if (whole != null) {
      whole.wrote(bytes);
    }
  }

  void read(long bytes) {
    read.add(bytes);
    if (whole != null) {
      whole.read(bytes);
    }
  }
}
