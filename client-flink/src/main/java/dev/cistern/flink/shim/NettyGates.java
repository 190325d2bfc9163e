package dev.cistern.flink.shim;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.flink.runtime.deployment.InputGateDeploymentDescriptor;
import org.apache.flink.runtime.deployment.TaskDeploymentDescriptorFactory.ShuffleDescriptorAndIndex;
import org.apache.flink.runtime.io.network.NettyShuffleEnvironment;
import org.apache.flink.runtime.io.network.partition.PartitionProducerStateProvider;
import org.apache.flink.runtime.io.network.partition.ResultPartitionID;
import org.apache.flink.runtime.io.network.partition.ResultPartitionType;
import org.apache.flink.runtime.io.network.partition.consumer.IndexedInputGate;
import org.apache.flink.runtime.io.network.partition.consumer.SingleInputGate;
import org.apache.flink.runtime.jobgraph.IntermediateDataSetID;
import org.apache.flink.runtime.shuffle.ShuffleIOOwnerContext;
import org.apache.flink.runtime.shuffle.UnknownShuffleDescriptor;

/** Has Netty make only some of a task's gates. */
public final class NettyGates {
  private NettyGates() {}

  /**
   * Returns the chosen gates by index. Netty numbers gates by their place in its list, so each gap
   * is filled with a placeholder, which is closed before it has taken any memory.
   */
  public static Map<Integer, IndexedInputGate> create(
      NettyShuffleEnvironment netty,
      ShuffleIOOwnerContext owner,
      PartitionProducerStateProvider producerStates,
      List<InputGateDeploymentDescriptor> inputs,
      Predicate<InputGateDeploymentDescriptor> chosen) {
    try {
      List<InputGateDeploymentDescriptor> padded = new ArrayList<>();
      for (int i = 0; i < inputs.size(); i++) {
        if (chosen.test(inputs.get(i))) {
          while (padded.size() < i) {
            padded.add(placeholder());
          }
          padded.add(inputs.get(i));
        }
      }
      Map<Integer, IndexedInputGate> gates = new HashMap<>();
      for (SingleInputGate gate : netty.createInputGates(owner, producerStates, padded)) {
        if (chosen.test(inputs.get(gate.getGateIndex()))) {
          gates.put(gate.getGateIndex(), gate);
        } else {
          gate.close();
        }
      }
      return gates;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static InputGateDeploymentDescriptor placeholder() throws IOException {
    var nobody = new UnknownShuffleDescriptor(new ResultPartitionID());
    return new InputGateDeploymentDescriptor(
        new IntermediateDataSetID(),
        ResultPartitionType.BLOCKING,
        0,
        new ShuffleDescriptorAndIndex[] {new ShuffleDescriptorAndIndex(nobody, 0)});
  }
}
