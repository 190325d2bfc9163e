package dev.cistern.flink.shim;

import java.lang.reflect.Field;
import java.util.Collection;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.runtime.io.network.partition.ResultPartitionID;
import org.apache.flink.runtime.jobmaster.JobMasterGateway;
import org.apache.flink.runtime.rpc.RpcEndpoint;
import org.apache.flink.runtime.shuffle.JobShuffleContext;
import org.apache.flink.runtime.shuffle.JobShuffleContextImpl;

/** Calls a JobMaster on its own thread. */
public final class JobMasters {
  private JobMasters() {}

  /**
   * Makes the job's next failover rerun these producers. Flink's context would call the JobMaster
   * object directly, and so change its partition tracker, which has no lock, from our thread.
   */
  public static CompletableFuture<?> stopTracking(
      JobShuffleContext job, Collection<ResultPartitionID> outputs) {
    if (job instanceof JobShuffleContextImpl own && gateway(own) instanceof RpcEndpoint master) {
      return master
          .getSelfGateway(JobMasterGateway.class)
          .stopTrackingAndReleasePartitions(outputs);
    }
    return job.stopTrackingAndReleasePartitions(outputs);
  }

  private static Object gateway(JobShuffleContextImpl job) {
    try {
      Field field = JobShuffleContextImpl.class.getDeclaredField("jobMasterGateway");
      field.setAccessible(true);
      return field.get(job);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Cistern does not support this version of Flink", e);
    }
  }
}
