package dev.cistern.flink.descriptor;

import java.util.Optional;
import org.apache.flink.runtime.clusterframework.types.ResourceID;
import org.apache.flink.runtime.io.network.partition.ResultPartitionID;
import org.apache.flink.runtime.shuffle.ShuffleDescriptor;

/**
 * One attempt's output. A consumer is given those of the attempts that Flink counts.
 *
 * @param attempt the number that stands for Flink's attempt id in the shuffle
 */
public record CisternDescriptor(
    ResultPartitionID id, Shuffle shuffle, long attempt, int subpartitions)
    implements ShuffleDescriptor {

  public int producer() {
    return id.getPartitionId().getPartitionNumber();
  }

  @Override
  public ResultPartitionID getResultPartitionID() {
    return id;
  }

  /** Nowhere, so Flink may release or lose the producer's TaskManager and rerun nothing. */
  @Override
  public Optional<ResourceID> storesLocalResourcesOn() {
    return Optional.empty();
  }
}
