package dev.cistern.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.cistern.benchmarks.driver.Messages.Outcome;
import dev.cistern.benchmarks.driver.Messages.Run;
import dev.cistern.benchmarks.driver.SparkJvm;
import dev.cistern.benchmarks.report.Sample;
import dev.cistern.benchmarks.report.StoreRequests;
import dev.cistern.benchmarks.systems.ExternalStore;
import dev.cistern.benchmarks.systems.Setup;
import dev.cistern.benchmarks.systems.Shuffle;
import dev.cistern.benchmarks.systems.Variant;
import dev.cistern.benchmarks.workloads.Job;
import dev.cistern.benchmarks.workloads.Workload;
import dev.cistern.testkit.spark.Checksum;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One system with its store and its Spark JVM. Each run leaves them idle and empty. */
final class Contender implements Closeable {
  private final Variant variant;
  private final ExternalStore store;
  private final Shuffle shuffle;
  private final SparkJvm spark;
  private final long emptyBytes;

  /** Corrects the workers' CPU time for those that a cold read replaced during this run. */
  private double replacedCpu;

  record Result(Checksum answer, Sample sample) {}

  Contender(
      Variant variant, Setup setup, Map<String, String> sparkSettings, List<String> sparkOptions)
      throws IOException, InterruptedException {
    Files.createDirectories(setup.dir());
    this.variant = variant;
    this.store = variant.startStore(setup);
    this.shuffle = variant.start(setup, store);
    Map<String, String> settings = new HashMap<>(shuffle.sparkSettings());
    settings.putAll(sparkSettings);
    this.spark = new SparkJvm(setup.dir(), settings, shuffle.jars(), sparkOptions);
    this.emptyBytes = Usage.diskBytes(shuffle.dataDirs());
    awaitIdle();
  }

  Variant variant() {
    return variant;
  }

  /** Runs a workload, and fails unless it counts. The first run has no answer to expect. */
  Result run(Workload workload, Job.Sizes sizes, @Nullable Checksum expected)
      throws IOException, InterruptedException {
    Usage.resetPeakMemory(shuffle.workers());
    replacedCpu = 0;
    StoreRequests requestsBefore = store.requests().get();
    double workersBefore = Usage.cpuSeconds(shuffle.workers());
    double coordinatorsBefore = Usage.cpuSeconds(shuffle.coordinators());
    double sparkBefore = Usage.cpuSeconds(List.of(spark.process()));

    Run run =
        new Run(workload.name(), sizes, variant == Variant.FLOOR, variant == Variant.CISTERN_COLD);
    Outcome outcome = spark.run(run, this::wipeWorkers);

    double sparkCpu = Usage.cpuSeconds(List.of(spark.process())) - sparkBefore;
    String manager = requireNonNull(shuffle.sparkSettings().get(Shuffle.MANAGER));
    Optional<String> fault =
        Verdict.fault(variant, manager, expected == null ? outcome.answer() : expected, outcome);
    if (fault.isPresent()) {
      throw new IOException(workload.name() + " failed on " + variant + ": " + fault.get());
    }
    if (!store.equals(ExternalStore.NONE)) {
      // A release would cancel the rest of the offload, and hide what it costs.
      awaitIdle();
    }
    double workerCpu = Usage.cpuSeconds(shuffle.workers()) + replacedCpu - workersBefore;
    double coordinatorCpu = Usage.cpuSeconds(shuffle.coordinators()) - coordinatorsBefore;
    long peakMemory = Usage.peakMemory(shuffle.workers());

    spark.release();
    Settling.awaitDeletion(shuffle.dataDirs(), emptyBytes);
    awaitIdle();
    return new Result(
        outcome.answer(),
        new Sample(
            outcome.seconds(),
            outcome.readSeconds(),
            sparkCpu,
            workerCpu,
            workerCpu + coordinatorCpu,
            peakMemory,
            outcome.bytesWritten(),
            store.requests().get().since(requestsBefore)));
  }

  private void wipeWorkers() throws IOException, InterruptedException {
    awaitIdle();
    replacedCpu += Usage.cpuSeconds(shuffle.workers());
    shuffle.wipeWorkers();
    awaitIdle();
    replacedCpu -= Usage.cpuSeconds(shuffle.workers());
  }

  private void awaitIdle() throws IOException, InterruptedException {
    List<ProcessHandle> processes = new ArrayList<>(shuffle.workers());
    processes.addAll(shuffle.coordinators());
    processes.add(spark.process());
    // Work for a store can wait on a timer, so it takes a longer silence to rule it out.
    Duration silence = Duration.ofMillis(store.equals(ExternalStore.NONE) ? 400 : 4000);
    Settling.awaitIdle(processes, store.requests(), silence);
  }

  @Override
  public void close() throws IOException {
    spark.close();
    shuffle.close();
    store.server().close();
  }
}
