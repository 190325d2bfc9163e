package dev.cistern.flink.records;

import dev.cistern.client.write.AttemptWriter;
import java.nio.ByteBuffer;

/** Copies records and events into an attempt's arena. It leaves each buffer's position alone. */
public final class PartWriter {
  /** Longer records are cut up, so that none needs more direct memory than Flink allows. */
  public static final int PIECE_BYTES = 1 << 20;

  private final AttemptWriter writer;

  public PartWriter(AttemptWriter writer) {
    this.writer = writer;
  }

  public void record(int partition, ByteBuffer record) {
    int length = record.remaining();
    if (length > PIECE_BYTES) {
      pieces(partition, record);
      return;
    }
    int at = writer.reserve(partition, length);
    record.get(record.position(), writer.arena(), at, length);
  }

  public void event(int partition, ByteBuffer event) {
    tagged(Part.EVENT, partition, event, event.position(), event.remaining());
  }

  public void addressed(int partition, int subpartition, ByteBuffer record) {
    ByteBuffer content = ByteBuffer.allocate(Integer.BYTES + record.remaining());
    content.putInt(subpartition).put(record.duplicate());
    tagged(Part.ADDRESSED, partition, content, 0, content.capacity());
  }

  private void pieces(int partition, ByteBuffer record) {
    int from = record.position();
    for (; record.limit() - from > PIECE_BYTES; from += PIECE_BYTES) {
      tagged(Part.PIECE, partition, record, from, PIECE_BYTES);
    }
    tagged(Part.LAST_PIECE, partition, record, from, record.limit() - from);
  }

  private void tagged(Part part, int partition, ByteBuffer content, int from, int length) {
    int at = writer.reserve(partition, 1 + length);
    byte[] arena = writer.arena();
    arena[at] = part.tag;
    content.get(from, arena, at + 1, length);
  }
}
