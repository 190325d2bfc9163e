package org.apache.flink.runtime.io.network.partition.consumer;

import java.util.Optional;
import org.apache.flink.metrics.SimpleCounter;
import org.apache.flink.runtime.event.TaskEvent;
import org.apache.flink.runtime.executiongraph.IndexRange;
import org.apache.flink.runtime.io.network.partition.ResultPartitionID;
import org.apache.flink.runtime.io.network.partition.ResultSubpartitionIndexSet;

/**
 * Tells Flink a channel's number and subpartitions, and carries no data. It lives in Flink's
 * package because {@link InputChannel} has abstract methods that are visible only there.
 */
public final class CisternChannel extends InputChannel {
  private static final SimpleCounter UNUSED = new SimpleCounter();

  public CisternChannel(
      SingleInputGate gate, int index, ResultPartitionID producer, IndexRange subpartitions) {
    super(
        gate, index, producer, new ResultSubpartitionIndexSet(subpartitions), 0, 0, UNUSED, UNUSED);
  }

  @Override
  public Optional<BufferAndAvailability> getNextBuffer() {
    throw new UnsupportedOperationException("Cistern's gate reads for all of its channels");
  }

  @Override
  protected int peekNextBufferSubpartitionIdInternal() {
    return -1;
  }

  @Override
  public void resumeConsumption() {}

  @Override
  public void acknowledgeAllRecordsProcessed() {}

  @Override
  void requestSubpartitions() {}

  @Override
  void sendTaskEvent(TaskEvent event) {
    throw new UnsupportedOperationException("The producer of a blocking exchange has finished");
  }

  @Override
  boolean isReleased() {
    return false;
  }

  @Override
  void releaseAllResources() {}

  @Override
  void announceBufferSize(int size) {}

  @Override
  int getBuffersInUseCount() {
    return 0;
  }
}
