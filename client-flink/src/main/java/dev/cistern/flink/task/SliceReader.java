package dev.cistern.flink.task;

import dev.cistern.client.codec.MalformedPayloadException;
import dev.cistern.client.read.BlockReader;
import dev.cistern.client.read.LostOutputException;
import dev.cistern.core.model.CisternException;
import dev.cistern.core.model.Ranges;
import dev.cistern.core.wire.ErrorCode;
import dev.cistern.flink.records.LargeRecords;
import dev.cistern.flink.records.Part;
import dev.cistern.flink.records.PartDecoder;
import dev.cistern.flink.task.Slice.Channel;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.runtime.io.network.partition.consumer.PartitionConnectionException;

/** Turns a slice's blocks into records and events for its channels. Never waits. For one thread. */
final class SliceReader implements Closeable {
  /** What {@link #poll} found. */
  enum Step {
    RECORDS,
    EVENT,
    WAIT,
    /** The read is proved complete. */
    END
  }

  private final Slice slice;
  private final Traffic traffic;
  private final Clients.Shared shared;
  private final BlockReader blocks;
  private final PartDecoder parts;
  private final LargeRecords largeRecords;
  private Channel channel;
  private ByteBuffer content = ByteBuffer.allocate(0);

  SliceReader(Slice slice, TaskServices services, FlinkTaskHost host) {
    this.slice = slice;
    this.traffic = services.traffic();
    this.parts = new PartDecoder(services.compressor());
    this.largeRecords = new LargeRecords(services.tempFolder());
    this.channel = slice.channels().get(0);
    var read = slice.read();
    this.shared = services.clients().acquire(slice.shuffle().application());
    this.blocks = shared.client.openReader(read, host);
  }

  Slice slice() {
    return slice;
  }

  /** Only a {@code PartitionException} makes Flink rerun a producer, and not just this task. */
  Step poll() throws IOException {
    try {
      return advance();
    } catch (LostOutputException e) {
      throw rerun(slice.channelOf(e.producer()), e);
    } catch (MalformedPayloadException e) {
      throw rerun(channel, e);
    } catch (CisternException e) {
      throw e.code() == ErrorCode.RELEASED ? rerun(channel, e) : new IOException(e.getMessage(), e);
    }
  }

  /** Whose records or event the last poll found. */
  Channel channel() {
    return channel;
  }

  /** Lent until the next poll. */
  ByteBuffer content() {
    return content;
  }

  /** After {@link Step#WAIT}: completes, perhaps exceptionally, when it is worth polling again. */
  CompletableFuture<?> available() {
    return blocks.available();
  }

  @Override
  public void close() throws IOException {
    try (largeRecords) {
      blocks.close();
      traffic.read(blocks.bytesRead());
      shared.release();
    }
  }

  private Step advance() throws IOException {
    while (true) {
      ByteBuffer chunk = largeRecords.nextChunk();
      if (chunk != null) {
        content = chunk;
        return Step.RECORDS;
      }
      if (!parts.hasNext()) {
        BlockReader.Step step = blocks.poll();
        if (step == BlockReader.Step.WAIT) {
          return Step.WAIT;
        } else if (step == BlockReader.Step.END) {
          MalformedPayloadException.check(!largeRecords.hasIncomplete(), "a record has no end");
          return Step.END;
        }
        channel = slice.channelOf(blocks.producer());
        parts.reset(blocks.payload(), blocks.offset(), blocks.length());
      }
      Part part = parts.next();
      content = parts.content();
      switch (part) {
        case RECORDS, PACKED -> {
          return Step.RECORDS;
        }
        case EVENT -> {
          return Step.EVENT;
        }
        case ADDRESSED -> {
          if (Ranges.contains(channel.subpartitions(), content.getInt())) {
            return Step.RECORDS;
          }
        }
        case PIECE, LAST_PIECE ->
            largeRecords.add(
                blocks.producer(), blocks.partition(), content, part == Part.LAST_PIECE);
      }
    }
  }

  /** The cause is plain text, since Flink overlooks the type of what it cannot serialize. */
  private static IOException rerun(Channel lost, RuntimeException reason) {
    return new PartitionConnectionException(
        lost.output().id(), new IOException(reason.getMessage()));
  }
}
