package dev.cistern.core.format;

import dev.cistern.core.model.CisternException;
import dev.cistern.core.model.Ranges;
import dev.cistern.core.wire.ErrorCode;
import dev.cistern.core.wire.Range;
import io.netty.buffer.ByteBuf;
import java.nio.ByteBuffer;

/**
 * One push, known to be intact: an attempt's blocks for one slot, in partition order.
 *
 * @param bytes header and blocks; whoever holds the batch releases them
 * @param sequence how many batches the attempt sent to this range of partitions before
 */
public record Batch(ByteBuf bytes, int producer, long attempt, int sequence, int blocks) {
  public static final int VERSION = 1;
  public static final int HEADER_BYTES = 16;

  private static final int SEQUENCE = 4;
  private static final int BLOCKS = 8;
  private static final int CHECKSUM = 12;

  /** Checks every byte of a batch that was received. Does not release it on failure. */
  public static Batch verify(ByteBuf bytes, int salt, Range partitions) {
    ByteBuffer view = Blocks.view(bytes);
    int end = view.limit();
    if (end < HEADER_BYTES + Blocks.HEADER_BYTES || view.getInt(CHECKSUM) != checksum(view, salt)) {
      throw new CisternException(ErrorCode.CORRUPT, "A batch's header fails its checksum");
    }
    if (view.getInt(0) != VERSION) {
      throw new CisternException(ErrorCode.INVALID, "Unknown batch version " + view.getInt(0));
    }
    int producer = Blocks.producer(view, HEADER_BYTES);
    long attempt = Blocks.attempt(view, HEADER_BYTES);
    int blocks = 0;
    int previous = 0;
    for (int at = HEADER_BYTES; at < end; blocks++) {
      int size = Blocks.verify(view, at, end, salt);
      int partition = Blocks.partition(view, at);
      if (partition < previous
          || !Ranges.contains(partitions, partition)
          || !Ranges.contains(Ranges.ALL, producer)
          || Blocks.producer(view, at) != producer
          || Blocks.attempt(view, at) != attempt) {
        throw new CisternException(
            ErrorCode.INVALID, "A block of partition " + partition + " is out of place");
      }
      previous = partition;
      at += size;
    }
    if (blocks != view.getInt(BLOCKS)) {
      throw new CisternException(ErrorCode.CORRUPT, "A batch lacks some of its blocks");
    }
    return new Batch(bytes, producer, attempt, view.getInt(SEQUENCE), blocks);
  }

  static void writeHeader(ByteBuffer view, int sequence, int blocks, int salt) {
    view.putInt(0, VERSION).putInt(SEQUENCE, sequence).putInt(BLOCKS, blocks);
    view.putInt(CHECKSUM, checksum(view, salt));
  }

  /** The bytes that the batch adds to a segment. */
  public int blockBytes() {
    return bytes.readableBytes() - HEADER_BYTES;
  }

  private static int checksum(ByteBuffer view, int salt) {
    return Blocks.crc(view, 0, CHECKSUM) ^ salt;
  }
}
