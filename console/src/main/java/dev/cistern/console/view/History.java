package dev.cistern.console.view;

import static java.util.stream.Collectors.toMap;

import dev.cistern.core.wire.Address;
import dev.cistern.core.wire.WorkerReport;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;

/** The cluster's recent throughput and backlog, from heartbeats. Thread-safe. */
public final class History {
  public static final Duration STEP = Duration.ofSeconds(5);

  static final int MOST_SAMPLES = 720;

  private final ArrayDeque<Sample> samples = new ArrayDeque<>();
  private Map<Address, WorkerReport> earlier = Map.of();
  private Instant earlierTime = Instant.EPOCH;

  /** The rates are averages since the sample before. */
  public record Sample(
      String time,
      long pushedBytesPerSecond,
      long servedBytesPerSecond,
      long offloadedBytesPerSecond,
      long unoffloadedBytes) {}

  public synchronized void add(Instant now, List<WorkerReport> reports) {
    long millis = Math.max(1, Duration.between(earlierTime, now).toMillis());
    if (samples.size() == MOST_SAMPLES) {
      samples.removeFirst();
    }
    samples.addLast(
        new Sample(
            now.truncatedTo(ChronoUnit.SECONDS).toString(),
            growth(reports, WorkerReport::getPushedBytes) * 1000 / millis,
            growth(reports, WorkerReport::getServedBytes) * 1000 / millis,
            growth(reports, WorkerReport::getOffloadedBytes) * 1000 / millis,
            reports.stream().mapToLong(WorkerReport::getUnoffloadedBytes).sum()));
    earlier = reports.stream().collect(toMap(WorkerReport::getAddress, report -> report));
    earlierTime = now;
  }

  /** Oldest first. */
  public synchronized List<Sample> samples() {
    return List.copyOf(samples);
  }

  /** A worker that is new to the leader, or has restarted, adds nothing until the next sample. */
  private long growth(List<WorkerReport> reports, ToLongFunction<WorkerReport> total) {
    long sum = 0;
    for (WorkerReport report : reports) {
      WorkerReport before = earlier.getOrDefault(report.getAddress(), report);
      sum += Math.max(0, total.applyAsLong(report) - total.applyAsLong(before));
    }
    return sum;
  }
}
