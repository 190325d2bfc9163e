package dev.cistern.flink.task;

import dev.cistern.client.write.AttemptSpec;
import dev.cistern.client.write.AttemptWriter;
import dev.cistern.flink.descriptor.CisternDescriptor;
import dev.cistern.flink.descriptor.Layout;
import dev.cistern.flink.descriptor.Shuffle;
import dev.cistern.flink.records.PartEncoder;
import dev.cistern.flink.records.PartWriter;
import dev.cistern.flink.shim.BlockingPartition;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.flink.runtime.deployment.ResultPartitionDeploymentDescriptor;
import org.apache.flink.runtime.event.AbstractEvent;
import org.apache.flink.runtime.io.network.api.EndOfData;
import org.apache.flink.runtime.io.network.api.StopMode;
import org.apache.flink.runtime.io.network.api.serialization.EventSerializer;
import org.apache.flink.runtime.metrics.groups.TaskIOMetricGroup;
import org.jspecify.annotations.Nullable;

/** One attempt's blocking output. Only {@link #fail} may be called from a second thread. */
final class CisternResultPartition extends BlockingPartition {
  private final CisternDescriptor output;
  private final TaskServices services;
  private final FlinkTaskHost host;
  private final int firstPartition;
  private final int partitions;
  // Before compression: the adaptive scheduler chooses parallelism and finds skew by these.
  private final long[] subpartitionBytes;
  private long broadcastBytes;
  private @Nullable Open open;
  private boolean dataEnded;

  private record Open(Clients.Shared shared, AttemptWriter attempt, PartWriter parts) {}

  CisternResultPartition(
      String task, int index, ResultPartitionDeploymentDescriptor deployed, TaskServices services) {
    super(task, index, deployed);
    this.output = (CisternDescriptor) deployed.getShuffleDescriptor();
    this.services = services;
    this.host = new FlinkTaskHost(services.memory());
    Layout layout = output.shuffle().layout();
    this.firstPartition = layout.firstPartition(output.producer());
    this.partitions = layout.kind() == Layout.Kind.BROADCAST ? 1 : numSubpartitions;
    this.subpartitionBytes = new long[numSubpartitions];
  }

  @Override
  protected void setupInternal() {
    Shuffle shuffle = output.shuffle();
    Layout layout = shuffle.layout();
    var spec =
        new AttemptSpec(
            shuffle.id(),
            layout.producers(),
            layout.partitions(),
            output.producer(),
            output.attempt());
    var encoder = new PartEncoder(services.compressor(), () -> numBuffersOut.inc());
    Clients.Shared shared = services.clients().acquire(shuffle.application());
    AttemptWriter attempt = shared.client.openWriter(spec, encoder, host);
    open = new Open(shared, attempt, new PartWriter(attempt));
  }

  @Override
  public void setMetricGroup(TaskIOMetricGroup metrics) {
    super.setMetricGroup(metrics);
    host.showWaitsIn(metrics.getHardBackPressuredTimePerSecond());
  }

  @Override
  public void emitRecord(ByteBuffer record, int subpartition) {
    PartWriter parts = writable().parts();
    int length = record.remaining();
    subpartitionBytes[subpartition] += length;
    numBytesOut.inc(length);
    if (partitions == numSubpartitions) {
      parts.record(firstPartition + subpartition, record);
    } else {
      parts.addressed(firstPartition, subpartition, record);
    }
  }

  @Override
  public void broadcastRecord(ByteBuffer record) {
    PartWriter parts = writable().parts();
    countBroadcast(record);
    for (int i = 0; i < partitions; i++) {
      parts.record(firstPartition + i, record);
    }
  }

  @Override
  public void broadcastEvent(AbstractEvent event, boolean isPriority) throws IOException {
    PartWriter parts = writable().parts();
    ByteBuffer serialized = EventSerializer.toSerializedEvent(event);
    countBroadcast(serialized);
    for (int i = 0; i < partitions; i++) {
      parts.event(firstPartition + i, serialized);
    }
  }

  @Override
  public void notifyEndOfData(StopMode mode) throws IOException {
    if (!dataEnded) {
      broadcastEvent(new EndOfData(mode), false);
      dataEnded = true;
    }
  }

  /** Stores no end marker: a gate makes its own once it has proved that nothing is missing. */
  @Override
  public void finish() throws IOException {
    services.traffic().wrote(Arrays.stream(writable().attempt().finish()).sum());
    for (int i = 0; i < numSubpartitions; i++) {
      resultPartitionBytes.inc(i, subpartitionBytes[i] + broadcastBytes);
    }
    super.finish();
    close();
  }

  @Override
  public void fail(@Nullable Throwable cause) {
    host.cancel();
    release(cause);
  }

  /** Gives up the attempt unless it has finished. */
  @Override
  public void close() {
    Open closing = open;
    open = null;
    if (closing != null) {
      closing.attempt().close();
      closing.shared().release();
    }
  }

  private Open writable() {
    host.checkCancelled();
    if (open == null) {
      throw new IllegalStateException(this + " is not open");
    }
    return open;
  }

  private void countBroadcast(ByteBuffer bytes) {
    broadcastBytes += bytes.remaining();
    numBytesOut.inc((long) bytes.remaining() * numSubpartitions);
  }
}
