package dev.cistern.flink.task;

import dev.cistern.flink.descriptor.CisternDescriptor;
import dev.cistern.flink.shim.BlockingGate;
import dev.cistern.flink.shim.ConsumedOutput;
import dev.cistern.flink.task.Slice.Channel;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.apache.flink.core.memory.MemorySegmentFactory;
import org.apache.flink.runtime.checkpoint.channel.InputChannelInfo;
import org.apache.flink.runtime.event.AbstractEvent;
import org.apache.flink.runtime.io.network.api.EndOfData;
import org.apache.flink.runtime.io.network.api.serialization.EventSerializer;
import org.apache.flink.runtime.io.network.buffer.Buffer;
import org.apache.flink.runtime.io.network.buffer.NetworkBuffer;
import org.apache.flink.runtime.io.network.partition.consumer.BufferOrEvent;
import org.apache.flink.runtime.jobgraph.IntermediateDataSetID;
import org.jspecify.annotations.Nullable;

/**
 * One blocking input of a task. It reads and decodes on the thread that polls it; the lock is there
 * for {@link #close}, which a cancellation calls from another.
 */
final class CisternInputGate extends BlockingGate {
  private final TaskServices services;
  private final FlinkTaskHost host;
  private final Producers producers;
  private final ChannelEnds ends;
  private final CompletableFuture<Void> closed = new CompletableFuture<>();
  private volatile CompletableFuture<?> available = AVAILABLE;
  private int nextSlice;
  private @Nullable SliceReader reader;
  private @Nullable Buffer lent;

  CisternInputGate(
      int index,
      IntermediateDataSetID result,
      List<ConsumedOutput> consumed,
      TaskServices services) {
    super(index, result, consumed);
    this.services = services;
    this.host = new FlinkTaskHost(services.memory());
    this.producers = new Producers(consumed);
    this.ends = new ChannelEnds(consumed.size());
  }

  void learn(CisternDescriptor output) {
    producers.learn(output);
  }

  CompletableFuture<Void> closed() {
    return closed;
  }

  @Override
  public CompletableFuture<?> getAvailableFuture() {
    return available;
  }

  @Override
  public Optional<BufferOrEvent> getNext() throws IOException, InterruptedException {
    Optional<BufferOrEvent> next = pollNext();
    while (next.isEmpty() && !isFinished()) {
      try {
        available.get();
      } catch (ExecutionException e) {
        throw new IOException(e.getCause());
      }
      next = pollNext();
    }
    return next;
  }

  @Override
  public synchronized Optional<BufferOrEvent> pollNext() throws IOException {
    if (ends.areAllFinished()) {
      return Optional.empty();
    }
    host.checkCancelled();
    // Every reader in Flink drains a buffer before it asks for the next, so none is copied.
    if (lent != null && !lent.isRecycled()) {
      throw new IllegalStateException("The gate was polled before its last buffer was recycled");
    }
    BufferOrEvent next = next();
    if (next != null) {
      // The thread that brought the data may not have completed the last future yet.
      available = AVAILABLE;
    }
    return Optional.ofNullable(next);
  }

  @Override
  public synchronized boolean isFinished() {
    return ends.areAllFinished();
  }

  @Override
  public synchronized EndOfDataStatus hasReceivedEndOfData() {
    return ends.status();
  }

  @Override
  public synchronized List<InputChannelInfo> getUnfinishedChannels() {
    return getChannelInfos().stream()
        .filter(channel -> !ends.isFinished(channel.getInputChannelIdx()))
        .toList();
  }

  @Override
  public void close() throws IOException {
    SliceReader closing;
    synchronized (this) {
      host.cancel();
      closing = reader;
      reader = null;
    }
    // Outside the lock: a union of gates is woken under its own lock, under which it also polls.
    try (closing) {
      available.complete(null);
      closed.complete(null);
    }
  }

  private @Nullable BufferOrEvent next() throws IOException {
    while (true) {
      ChannelEnds.End end = ends.poll();
      if (end != null) {
        return event(end.channel(), end.event(), 0);
      }
      if (!producers.slices().isDone()) {
        return waitFor(producers.slices());
      }
      if (reader == null) {
        reader = new SliceReader(producers.slices().join().get(nextSlice++), services, host);
      }
      SliceReader current = reader;
      switch (current.poll()) {
        case RECORDS -> {
          return records(current.channel(), current.content());
        }
        case EVENT -> {
          ByteBuffer content = current.content();
          int size = content.remaining();
          AbstractEvent event =
              EventSerializer.fromSerializedEvent(content, getClass().getClassLoader());
          if (event instanceof EndOfData endOfData) {
            ends.hold(current.channel(), endOfData);
          } else {
            return event(current.channel(), event, size);
          }
        }
        case WAIT -> {
          return waitFor(current.available());
        }
        case END -> {
          ends.proved(current.slice().channels());
          reader = null;
          current.close();
        }
      }
    }
  }

  /** A failure must wake the task too, which then meets it in its next poll. */
  private @Nullable BufferOrEvent waitFor(CompletableFuture<?> progress) {
    CompletableFuture<?> woken = available.isDone() ? new CompletableFuture<>() : available;
    available = woken;
    progress.whenComplete((value, failure) -> woken.complete(null));
    return null;
  }

  private BufferOrEvent records(Channel channel, ByteBuffer content) {
    int start = content.arrayOffset() + content.position();
    var buffer =
        new NetworkBuffer(
            MemorySegmentFactory.wrap(content.array()),
            segment -> {},
            Buffer.DataType.DATA_BUFFER,
            start + content.remaining());
    lent = buffer;
    return new BufferOrEvent(
        buffer.readOnlySlice(start, content.remaining()), info(channel), true, false);
  }

  private BufferOrEvent event(Channel channel, AbstractEvent event, int size) {
    return new BufferOrEvent(event, false, info(channel), !ends.areAllFinished(), size, false);
  }

  private InputChannelInfo info(Channel channel) {
    return getChannel(channel.index()).getChannelInfo();
  }
}
