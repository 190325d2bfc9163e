package dev.cistern.flink;

import dev.cistern.flink.descriptor.CisternDescriptor;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.api.common.JobID;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.metrics.groups.UnregisteredMetricsGroup;
import org.apache.flink.runtime.clusterframework.types.ResourceID;
import org.apache.flink.runtime.deployment.InputGateDeploymentDescriptor;
import org.apache.flink.runtime.deployment.ResultPartitionDeploymentDescriptor;
import org.apache.flink.runtime.deployment.TaskDeploymentDescriptor.NonOffloaded;
import org.apache.flink.runtime.deployment.TaskDeploymentDescriptorFactory.ShuffleDescriptorAndIndex;
import org.apache.flink.runtime.deployment.TaskDeploymentDescriptorFactory.ShuffleDescriptorGroup;
import org.apache.flink.runtime.executiongraph.ExecutionAttemptID;
import org.apache.flink.runtime.executiongraph.ExecutionGraphID;
import org.apache.flink.runtime.executiongraph.IndexRange;
import org.apache.flink.runtime.io.network.TaskEventDispatcher;
import org.apache.flink.runtime.io.network.api.writer.ResultPartitionWriter;
import org.apache.flink.runtime.io.network.partition.ResultPartition;
import org.apache.flink.runtime.io.network.partition.ResultPartitionID;
import org.apache.flink.runtime.io.network.partition.ResultPartitionType;
import org.apache.flink.runtime.io.network.partition.consumer.IndexedInputGate;
import org.apache.flink.runtime.jobgraph.IntermediateDataSetID;
import org.apache.flink.runtime.jobgraph.IntermediateResultPartitionID;
import org.apache.flink.runtime.jobgraph.JobVertexID;
import org.apache.flink.runtime.scheduler.strategy.ExecutionVertexID;
import org.apache.flink.runtime.shuffle.JobShuffleContext;
import org.apache.flink.runtime.shuffle.PartitionDescriptor;
import org.apache.flink.runtime.shuffle.PartitionWithMetrics;
import org.apache.flink.runtime.shuffle.ProducerDescriptor;
import org.apache.flink.runtime.shuffle.ShuffleDescriptor;
import org.apache.flink.runtime.shuffle.ShuffleEnvironment;
import org.apache.flink.runtime.shuffle.ShuffleEnvironmentContext;
import org.apache.flink.runtime.shuffle.ShuffleIOOwnerContext;
import org.apache.flink.runtime.shuffle.ShuffleMaster;
import org.apache.flink.runtime.shuffle.ShuffleMasterContextImpl;
import org.apache.flink.util.CompressedSerializedValue;
import org.apache.flink.util.concurrent.ScheduledExecutorServiceAdapter;

/** Plays the parts of a JobManager and a TaskManager, around the real plug-in in direct mode. */
final class Session implements JobShuffleContext, AutoCloseable {
  final Path dir;
  final ShuffleMaster<ShuffleDescriptor> master;
  final ShuffleEnvironment<ResultPartitionWriter, IndexedInputGate> environment;
  final ExecutionAttemptID consumer = newAttempt();
  final List<Set<ResultPartitionID>> reportedLosses = new CopyOnWriteArrayList<>();

  private final JobID job = new JobID();
  private final ScheduledExecutorService executor = Executors.newScheduledThreadPool(1);
  private final Map<String, Gauge<?>> gauges = new ConcurrentHashMap<>();

  /** One Flink result. */
  record Edge(IntermediateDataSetID id, int producers, boolean allToAll, boolean broadcast) {
    static Edge allToAll(int producers) {
      return new Edge(new IntermediateDataSetID(), producers, true, false);
    }

    static Edge pointwise(int producers) {
      return new Edge(new IntermediateDataSetID(), producers, false, false);
    }

    static Edge broadcast(int producers) {
      return new Edge(new IntermediateDataSetID(), producers, true, true);
    }
  }

  /** One attempt of a producer, ready to write. */
  record Output(CisternDescriptor descriptor, ResultPartition writer) {}

  Session(Path dir) throws Exception {
    this.dir = dir;
    Configuration configuration =
        Configuration.fromMap(Map.of("cistern.store", dir.resolve("store").toUri().toString()));
    var factory = new CisternShuffleServiceFactory();
    master = factory.createShuffleMaster(new ShuffleMasterContextImpl(configuration, error -> {}));
    master.start();
    master.registerJob(this);
    environment =
        factory.createShuffleEnvironment(
            new ShuffleEnvironmentContext(
                configuration,
                ResourceID.generate(),
                MemorySize.ofMebiBytes(1),
                true,
                InetAddress.getLoopbackAddress(),
                2,
                new String[] {Files.createDirectory(dir.resolve("tmp")).toString()},
                new TaskEventDispatcher(),
                new Gauges(),
                executor,
                new ScheduledExecutorServiceAdapter(executor)));
    environment.start();
  }

  ResultPartitionDeploymentDescriptor register(Edge edge, int producer, int subpartitions) {
    var output =
        new PartitionDescriptor(
            edge.id(),
            edge.producers(),
            new IntermediateResultPartitionID(edge.id(), producer),
            ResultPartitionType.BLOCKING,
            subpartitions,
            0,
            edge.broadcast(),
            edge.allToAll(),
            false);
    var location =
        new ProducerDescriptor(
            ResourceID.generate(), newAttempt(), InetAddress.getLoopbackAddress(), -1);
    return new ResultPartitionDeploymentDescriptor(
        output, master.registerPartitionWithProducer(job, output, location).join(), 128);
  }

  Output open(Edge edge, int producer, int subpartitions) throws IOException {
    return open(register(edge, producer, subpartitions));
  }

  Output open(ResultPartitionDeploymentDescriptor deployed) throws IOException {
    ResultPartitionWriter writer =
        environment.createResultPartitionWriters(owner(newAttempt()), List.of(deployed)).get(0);
    writer.setup();
    return new Output(
        (CisternDescriptor) deployed.getShuffleDescriptor(), (ResultPartition) writer);
  }

  /** A gate for subpartitions {@code first} to {@code last}, both included. */
  IndexedInputGate gate(List<? extends ShuffleDescriptor> outputs, int first, int last)
      throws IOException {
    var group =
        new ShuffleDescriptorGroup(
            IntStream.range(0, outputs.size())
                .mapToObj(i -> new ShuffleDescriptorAndIndex(outputs.get(i), i))
                .toArray(ShuffleDescriptorAndIndex[]::new));
    var input =
        new InputGateDeploymentDescriptor(
            new IntermediateDataSetID(),
            ResultPartitionType.BLOCKING,
            new IndexRange(first, last),
            outputs.size(),
            List.of(new NonOffloaded<>(CompressedSerializedValue.fromObject(group))));
    return environment.createInputGates(owner(consumer), (a, b, c) -> {}, List.of(input)).get(0);
  }

  long metric(String name) {
    return (Long) gauges.get(name).getValue();
  }

  /** The files under a folder whose names match. */
  List<Path> files(String folder, String pattern) throws IOException {
    try (Stream<Path> files = Files.walk(dir.resolve(folder))) {
      return files
          .filter(
              file -> Files.isRegularFile(file) && file.getFileName().toString().matches(pattern))
          .sorted()
          .toList();
    }
  }

  List<Path> segments() throws IOException {
    return files("store", "\\d+-\\d+");
  }

  @Override
  public JobID getJobId() {
    return job;
  }

  @Override
  public CompletableFuture<?> stopTrackingAndReleasePartitions(Collection<ResultPartitionID> ids) {
    reportedLosses.add(Set.copyOf(ids));
    return CompletableFuture.completedFuture(null);
  }

  @Override
  public CompletableFuture<Collection<PartitionWithMetrics>> getPartitionWithMetrics(
      Duration timeout, Set<ResultPartitionID> expected) {
    throw new UnsupportedOperationException();
  }

  @Override
  public void notifyPartitionRecoveryStarted() {
    throw new UnsupportedOperationException();
  }

  @Override
  public void close() throws Exception {
    try (master) {
      environment.close();
      executor.shutdownNow();
    }
  }

  private ShuffleIOOwnerContext owner(ExecutionAttemptID attempt) {
    return environment.createShuffleIOOwnerContext("task", attempt, new UnregisteredMetricsGroup());
  }

  private static ExecutionAttemptID newAttempt() {
    return new ExecutionAttemptID(
        new ExecutionGraphID(), new ExecutionVertexID(new JobVertexID(), 0), 0);
  }

  private final class Gauges extends UnregisteredMetricsGroup {
    @Override
    public MetricGroup addGroup(String name) {
      return name.equals("Netty") ? new UnregisteredMetricsGroup() : this;
    }

    @Override
    public <T, G extends Gauge<T>> G gauge(String name, G gauge) {
      gauges.put(name, gauge);
      return gauge;
    }
  }
}
