package dev.cistern.core.format;

import io.netty.buffer.ByteBuf;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Lays blocks out in a buffer, which the finished batch takes over. */
public final class BatchBuilder {
  private final ByteBuf bytes;
  private final ByteBuffer view;
  private final Origin origin;
  private int end = Batch.HEADER_BYTES;
  private int blocks;

  public BatchBuilder(ByteBuf empty, Origin origin) {
    this.bytes = empty;
    this.view = empty.nioBuffer(0, empty.capacity()).slice().order(ByteOrder.LITTLE_ENDIAN);
    this.origin = origin;
  }

  /** The size of a batch that has just one block. */
  public static int sizeFor(int payloadLength) {
    return Batch.HEADER_BYTES + Blocks.HEADER_BYTES + payloadLength;
  }

  public boolean hasRoomFor(int payloadLength) {
    return payloadLength <= view.capacity() - end - Blocks.HEADER_BYTES;
  }

  /** Adds a block, whose partition must be no lower than the last one's. */
  public void add(int partition, int ordinal, byte[] payload, int length) {
    view.put(end + Blocks.HEADER_BYTES, payload, 0, length);
    Blocks.writeHeader(view, end, length, origin, partition, ordinal);
    end += Blocks.HEADER_BYTES + length;
    blocks++;
  }

  public Batch build(int sequence) {
    Batch.writeHeader(view, sequence, blocks, origin.salt());
    return new Batch(bytes.writerIndex(end), origin.producer(), origin.attempt(), sequence, blocks);
  }

  public void discard() {
    bytes.release();
  }
}
