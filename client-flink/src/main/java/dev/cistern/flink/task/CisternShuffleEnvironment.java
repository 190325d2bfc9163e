package dev.cistern.flink.task;

import dev.cistern.client.codec.Lz4Compressor;
import dev.cistern.core.settings.Settings;
import dev.cistern.flink.descriptor.CisternDescriptor;
import dev.cistern.flink.descriptor.Layout;
import dev.cistern.flink.descriptor.RefusedOutput;
import dev.cistern.flink.shim.ConsumedOutput;
import dev.cistern.flink.shim.NettyGates;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.runtime.deployment.InputGateDeploymentDescriptor;
import org.apache.flink.runtime.deployment.ResultPartitionDeploymentDescriptor;
import org.apache.flink.runtime.executiongraph.ExecutionAttemptID;
import org.apache.flink.runtime.executiongraph.PartitionInfo;
import org.apache.flink.runtime.io.network.NettyShuffleEnvironment;
import org.apache.flink.runtime.io.network.api.writer.ResultPartitionWriter;
import org.apache.flink.runtime.io.network.partition.PartitionProducerStateProvider;
import org.apache.flink.runtime.io.network.partition.ResultPartition;
import org.apache.flink.runtime.io.network.partition.ResultPartitionID;
import org.apache.flink.runtime.io.network.partition.consumer.IndexedInputGate;
import org.apache.flink.runtime.shuffle.ShuffleEnvironment;
import org.apache.flink.runtime.shuffle.ShuffleEnvironmentContext;
import org.apache.flink.runtime.shuffle.ShuffleIOOwnerContext;
import org.apache.flink.runtime.shuffle.ShuffleMetrics;

/** Serves one TaskManager, and gives each edge of a task to Cistern or to Netty by its type. */
public final class CisternShuffleEnvironment
    implements ShuffleEnvironment<ResultPartitionWriter, IndexedInputGate> {
  private static final String SHUFFLE_GROUP = "Shuffle";

  private final NettyShuffleEnvironment netty;
  private final MemoryBudget memory;
  private final Clients clients;
  private final Traffic traffic;
  private final String[] tempFolders;
  private final Map<ExecutionAttemptID, List<CisternInputGate>> gates = new ConcurrentHashMap<>();

  public CisternShuffleEnvironment(
      Settings settings, ShuffleEnvironmentContext context, NettyShuffleEnvironment netty) {
    this.netty = netty;
    this.memory = MemoryBudget.of(context.getConfiguration(), context.getNumberOfSlots());
    this.clients =
        new Clients(
            settings, memory.total(), context.getScheduledExecutor(), context.getIoExecutor());
    this.tempFolders = context.getTmpDirPaths();
    this.traffic = new Traffic(context.getParentMetricGroup().addGroup(SHUFFLE_GROUP), null);
    traffic.group().gauge("usedMemory", memory::used);
    traffic.group().gauge("totalMemory", memory::total);
  }

  @Override
  public int start() throws IOException {
    return netty.start();
  }

  @Override
  public ShuffleIOOwnerContext createShuffleIOOwnerContext(
      String task, ExecutionAttemptID attempt, MetricGroup metrics) {
    Path tempFolder = Path.of(tempFolders[Math.floorMod(attempt.hashCode(), tempFolders.length)]);
    Traffic own = new Traffic(metrics.addGroup(SHUFFLE_GROUP), traffic);
    return new Owner(
        netty.createShuffleIOOwnerContext(task, attempt, metrics),
        new TaskServices(clients, memory, own, Lz4Compressor.INSTANCE, tempFolder));
  }

  /** Netty numbers its writers by position too, but uses the numbers only in checkpoints. */
  @Override
  public List<ResultPartitionWriter> createResultPartitionWriters(
      ShuffleIOOwnerContext owner, List<ResultPartitionDeploymentDescriptor> outputs) {
    for (ResultPartitionDeploymentDescriptor output : outputs) {
      if (output.getShuffleDescriptor() instanceof RefusedOutput refused) {
        throw new IllegalStateException(refused.reason());
      }
    }
    Iterator<ResultPartition> theirs =
        netty
            .createResultPartitionWriters(
                owner, outputs.stream().filter(o -> !Layout.suits(o.getPartitionType())).toList())
            .iterator();
    List<ResultPartitionWriter> writers = new ArrayList<>();
    for (ResultPartitionDeploymentDescriptor output : outputs) {
      writers.add(
          Layout.suits(output.getPartitionType())
              ? new CisternResultPartition(
                  owner.getOwnerName(), writers.size(), output, ((Owner) owner).services)
              : theirs.next());
    }
    return writers;
  }

  @Override
  public List<IndexedInputGate> createInputGates(
      ShuffleIOOwnerContext owner,
      PartitionProducerStateProvider producerStates,
      List<InputGateDeploymentDescriptor> inputs) {
    Map<Integer, IndexedInputGate> theirs =
        NettyGates.create(
            netty,
            owner,
            producerStates,
            inputs,
            input -> !Layout.suits(input.getConsumedPartitionType()));
    List<IndexedInputGate> all = new ArrayList<>();
    List<CisternInputGate> ours = new ArrayList<>();
    for (InputGateDeploymentDescriptor input : inputs) {
      IndexedInputGate gate = theirs.get(all.size());
      if (gate == null) {
        var own =
            new CisternInputGate(
                all.size(),
                input.getConsumedResultId(),
                ConsumedOutput.allOf(input),
                ((Owner) owner).services);
        ours.add(own);
        gate = own;
      }
      all.add(gate);
    }
    if (!ours.isEmpty()) {
      ExecutionAttemptID task = owner.getExecutionAttemptID();
      gates.put(task, ours);
      // A task closes all of its gates together.
      ours.get(0).closed().thenRun(() -> gates.remove(task));
    }
    return all;
  }

  @Override
  public boolean updatePartitionInfo(ExecutionAttemptID consumer, PartitionInfo info)
      throws IOException, InterruptedException {
    if (info.getShuffleDescriptor() instanceof CisternDescriptor output) {
      List<CisternInputGate> waiting = gates.getOrDefault(consumer, List.of());
      waiting.forEach(gate -> gate.learn(output));
      return !waiting.isEmpty();
    }
    return netty.updatePartitionInfo(consumer, info);
  }

  @Override
  public void releasePartitionsLocally(Collection<ResultPartitionID> outputs) {
    netty.releasePartitionsLocally(outputs);
  }

  @Override
  public Collection<ResultPartitionID> getPartitionsOccupyingLocalResources() {
    return netty.getPartitionsOccupyingLocalResources();
  }

  @Override
  public Optional<ShuffleMetrics> getMetricsIfPartitionOccupyingLocalResource(
      ResultPartitionID output) {
    return netty.getMetricsIfPartitionOccupyingLocalResource(output);
  }

  @Override
  public void close() {
    try (netty) {
      clients.close();
    }
  }

  /** Flink hands this back when it asks for the task's writers and gates. */
  private static final class Owner extends ShuffleIOOwnerContext {
    final TaskServices services;

    Owner(ShuffleIOOwnerContext netty, TaskServices services) {
      super(
          netty.getOwnerName(),
          netty.getExecutionAttemptID(),
          netty.getParentGroup(),
          netty.getOutputGroup(),
          netty.getInputGroup());
      this.services = services;
    }
  }
}
