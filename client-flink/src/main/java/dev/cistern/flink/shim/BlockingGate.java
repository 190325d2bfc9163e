package dev.cistern.flink.shim;

import dev.cistern.core.wire.Range;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.core.memory.MemorySegment;
import org.apache.flink.core.memory.MemorySegmentProvider;
import org.apache.flink.runtime.checkpoint.channel.InputChannelInfo;
import org.apache.flink.runtime.event.TaskEvent;
import org.apache.flink.runtime.executiongraph.IndexRange;
import org.apache.flink.runtime.io.network.partition.ResultPartitionType;
import org.apache.flink.runtime.io.network.partition.consumer.CisternChannel;
import org.apache.flink.runtime.io.network.partition.consumer.IndexedInputGate;
import org.apache.flink.runtime.io.network.partition.consumer.InputChannel;
import org.apache.flink.runtime.io.network.partition.consumer.SingleInputGate;
import org.apache.flink.runtime.jobgraph.IntermediateDataSetID;
import org.apache.flink.runtime.throughput.ThroughputCalculator;
import org.apache.flink.util.clock.SystemClock;

/**
 * A gate's channels, and all that it need not do on a blocking exchange, which has no checkpoints
 * and no credits. Methods without {@code @Override} are those that Flink 2 adds.
 */
public abstract class BlockingGate extends IndexedInputGate {
  private final int index;
  private final InputChannel[] channels;

  protected BlockingGate(int index, IntermediateDataSetID result, List<ConsumedOutput> consumed) {
    this.index = index;
    this.channels = new InputChannel[consumed.size()];
    SingleInputGate numbered = numberedGate(index, result);
    for (int i = 0; i < channels.length; i++) {
      Range range = consumed.get(i).subpartitions();
      // The true range matters: Flink keeps a watermark for each subpartition in it.
      channels[i] =
          new CisternChannel(
              numbered,
              i,
              consumed.get(i).output().getResultPartitionID(),
              new IndexRange(range.getStart(), range.getEnd() - 1));
    }
  }

  /** A channel insists on such a gate, but only asks it for its number. */
  @SuppressWarnings("NullAway")
  private static SingleInputGate numberedGate(int index, IntermediateDataSetID result) {
    return new SingleInputGate(
        "",
        index,
        result,
        ResultPartitionType.BLOCKING,
        1,
        (dataSet, partition, response) -> {},
        () -> null,
        null,
        new NoSegments(),
        0,
        new ThroughputCalculator(SystemClock.getInstance()),
        null);
  }

  @Override
  public final int getGateIndex() {
    return index;
  }

  @Override
  public final int getNumberOfInputChannels() {
    return channels.length;
  }

  @Override
  public final InputChannel getChannel(int channel) {
    return channels[channel];
  }

  public final ResultPartitionType getConsumedPartitionType() {
    return ResultPartitionType.BLOCKING;
  }

  @Override
  public final void sendTaskEvent(TaskEvent event) throws IOException {
    throw new IOException("The producers of a blocking exchange have finished, and take no events");
  }

  @Override
  public final CompletableFuture<Void> getStateConsumedFuture() {
    return CompletableFuture.completedFuture(null);
  }

  public final CompletableFuture<Void> getBufferFilteringCompleteFuture() {
    return CompletableFuture.completedFuture(null);
  }

  public final boolean isCheckpointingDuringRecoveryEnabled() {
    return false;
  }

  public final void setCheckpointingDuringRecoveryEnabled(boolean enabled) {}

  public final void resumeGateConsumption() {}

  @Override
  public final void resumeConsumption(InputChannelInfo channel) {}

  @Override
  public final void acknowledgeAllRecordsProcessed(InputChannelInfo channel) {}

  @Override
  public final void finishReadRecoveredState() {}

  @Override
  public final void triggerDebloating() {}

  @Override
  public final void setup() {}

  /** Fetching starts with the first poll, so that an input that must wait holds no memory. */
  @Override
  public final void requestPartitions() {}

  private static final class NoSegments implements MemorySegmentProvider {
    @Override
    public Collection<MemorySegment> requestUnpooledMemorySegments(int count) {
      throw new UnsupportedOperationException();
    }

    @Override
    public void recycleUnpooledMemorySegments(Collection<MemorySegment> segments) {}
  }
}
