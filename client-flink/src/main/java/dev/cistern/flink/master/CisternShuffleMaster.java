package dev.cistern.flink.master;

import dev.cistern.core.model.CisternException;
import dev.cistern.core.settings.Settings;
import dev.cistern.flink.descriptor.CisternDescriptor;
import dev.cistern.flink.descriptor.Layout;
import dev.cistern.flink.descriptor.RefusedOutput;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.api.common.JobID;
import org.apache.flink.configuration.BatchExecutionOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.runtime.io.network.partition.ResultPartitionID;
import org.apache.flink.runtime.shuffle.JobShuffleContext;
import org.apache.flink.runtime.shuffle.PartitionDescriptor;
import org.apache.flink.runtime.shuffle.ProducerDescriptor;
import org.apache.flink.runtime.shuffle.ShuffleDescriptor;
import org.apache.flink.runtime.shuffle.ShuffleMaster;
import org.apache.flink.runtime.shuffle.TaskInputsOutputsDescriptor;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Serves all jobs of one JobManager, and routes each output to Cistern or to Netty by its type. */
public final class CisternShuffleMaster implements ShuffleMaster<ShuffleDescriptor> {
  private static final Logger LOG = LoggerFactory.getLogger(CisternShuffleMaster.class);

  private final ShuffleMaster<? extends ShuffleDescriptor> netty;
  private final Jobs jobs;

  public CisternShuffleMaster(
      Settings settings,
      Configuration configuration,
      ShuffleMaster<? extends ShuffleDescriptor> netty) {
    this.netty = netty;
    this.jobs = new Jobs(ApplicationStarter.of(settings, configuration));
    if (configuration.get(BatchExecutionOptions.JOB_RECOVERY_ENABLED)) {
      LOG.warn(
          "{} has no effect with Cistern: a job starts over when its JobManager does",
          BatchExecutionOptions.JOB_RECOVERY_ENABLED.key());
    }
  }

  @Override
  public void start() throws Exception {
    netty.start();
  }

  @Override
  public void registerJob(JobShuffleContext context) {
    netty.registerJob(context);
    jobs.add(context);
  }

  /** Also called when a JobMaster loses leadership. Its successor reruns the job from the start. */
  @Override
  public void unregisterJob(JobID job) {
    jobs.remove(job);
    netty.unregisterJob(job);
  }

  @Override
  public CompletableFuture<ShuffleDescriptor> registerPartitionWithProducer(
      JobID job, PartitionDescriptor output, ProducerDescriptor producer) {
    if (!Layout.suits(output.getPartitionType())) {
      return netty.registerPartitionWithProducer(job, output, producer).thenApply(own -> own);
    }
    var id = new ResultPartitionID(output.getPartitionId(), producer.getProducerExecutionId());
    return jobs.register(job, output, id)
        .exceptionally(error -> new RefusedOutput(id, CisternException.of(error).getMessage()));
  }

  @Override
  public void releasePartitionExternally(ShuffleDescriptor output) {
    if (output instanceof CisternDescriptor ours) {
      jobs.release(ours);
    } else if (!(output instanceof RefusedOutput)) {
      netty.releasePartitionExternally(output);
    }
  }

  @Override
  public MemorySize computeShuffleMemorySizeForTask(TaskInputsOutputsDescriptor task) {
    return netty.computeShuffleMemorySizeForTask(task);
  }

  @Override
  public void close() throws Exception {
    try (netty) {
      jobs.close();
    }
  }
}
