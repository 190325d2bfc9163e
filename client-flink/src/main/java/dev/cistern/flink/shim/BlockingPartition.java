package dev.cistern.flink.shim;

import java.util.concurrent.CompletableFuture;
import org.apache.flink.runtime.checkpoint.CheckpointException;
import org.apache.flink.runtime.deployment.ResultPartitionDeploymentDescriptor;
import org.apache.flink.runtime.io.network.partition.BufferAvailabilityListener;
import org.apache.flink.runtime.io.network.partition.ResultPartition;
import org.apache.flink.runtime.io.network.partition.ResultPartitionManager;
import org.apache.flink.runtime.io.network.partition.ResultSubpartitionView;

/**
 * A {@link ResultPartition} with no buffer pool, no checkpoints and no local readers. Flink tags
 * watermarks with their subpartition only for writers of that class, and a channel that carries
 * several subpartitions needs the tags. The method without {@code @Override} is one of Flink 2.
 */
public abstract class BlockingPartition extends ResultPartition {
  private static final ResultPartitionManager UNUSED = new ResultPartitionManager();

  protected BlockingPartition(String task, int index, ResultPartitionDeploymentDescriptor output) {
    super(
        task,
        index,
        output.getShuffleDescriptor().getResultPartitionID(),
        output.getPartitionType(),
        output.getNumberOfSubpartitions(),
        output.getMaxParallelism(),
        UNUSED,
        null,
        () -> {
          throw new UnsupportedOperationException("Cistern takes no network buffers");
        });
    super.isNumberOfPartitionConsumerUndefined(output.isNumberOfPartitionConsumerUndefined());
  }

  /** Registers nowhere: the TaskManager keeps nothing of this output once its task has ended. */
  @Override
  public final void setup() {
    setupInternal();
  }

  @Override
  protected abstract void setupInternal();

  @Override
  protected final ResultSubpartitionView createSubpartitionView(
      int subpartition, BufferAvailabilityListener listener) {
    throw new UnsupportedOperationException("This output is read through Cistern");
  }

  /** A full writer waits inside the call that fills it, as Flink's sort shuffle does. */
  @Override
  public final CompletableFuture<?> getAvailableFuture() {
    return AVAILABLE;
  }

  @Override
  public final CompletableFuture<Void> getAllDataProcessedFuture() {
    return CompletableFuture.completedFuture(null);
  }

  @Override
  public final int getNumberOfQueuedBuffers() {
    return 0;
  }

  @Override
  public final int getNumberOfQueuedBuffers(int subpartition) {
    return 0;
  }

  @Override
  public final long getSizeOfQueuedBuffersUnsafe() {
    return 0;
  }

  public final int getBuffersCountUnsafe(int subpartition) {
    return 0;
  }

  @Override
  public final void setMaxOverdraftBuffersPerGate(int buffers) {}

  @Override
  public final void alignedBarrierTimeout(long checkpoint) {}

  @Override
  public final void abortCheckpoint(long checkpoint, CheckpointException cause) {}

  @Override
  public final void flush(int subpartition) {}

  @Override
  public final void flushAll() {}

  @Override
  protected final void releaseInternal() {}
}
