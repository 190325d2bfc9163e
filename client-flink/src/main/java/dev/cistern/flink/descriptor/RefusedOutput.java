package dev.cistern.flink.descriptor;

import java.util.Optional;
import org.apache.flink.runtime.clusterframework.types.ResourceID;
import org.apache.flink.runtime.io.network.partition.ResultPartitionID;
import org.apache.flink.runtime.shuffle.ShuffleDescriptor;

/**
 * An output that could not be registered, and whose producer fails with the reason. Failing the
 * registration itself would make Flink change the job's state off the JobMaster's thread.
 */
public record RefusedOutput(ResultPartitionID id, String reason) implements ShuffleDescriptor {
  @Override
  public ResultPartitionID getResultPartitionID() {
    return id;
  }

  @Override
  public Optional<ResourceID> storesLocalResourcesOn() {
    return Optional.empty();
  }
}
