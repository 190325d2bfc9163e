package dev.cistern.spark.rows;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cistern.client.codec.BlockEncoder;
import dev.cistern.client.codec.ByteSink;
import dev.cistern.client.codec.Compressor;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.apache.spark.unsafe.Platform;

/** Takes rows through the encoder and the decoder. */
final class Blocks {
  private Blocks() {}

  static byte[] row(long... words) {
    ByteBuffer row = ByteBuffer.allocate(words.length * Long.BYTES).order(ByteOrder.nativeOrder());
    row.asLongBuffer().put(words);
    return row.array();
  }

  /** Lays the rows out backwards, and has the encoder append to a used sink. */
  static byte[] encode(BlockEncoder encoder, List<byte[]> rows) {
    byte[] arena = new byte[rows.stream().mapToInt(row -> row.length).sum()];
    int[] offsets = new int[rows.size() + 2];
    int[] lengths = new int[rows.size() + 2];
    int position = arena.length;
    for (int i = 0; i < rows.size(); i++) {
      byte[] row = rows.get(i);
      position -= row.length;
      System.arraycopy(row, 0, arena, position, row.length);
      offsets[i + 1] = position;
      lengths[i + 1] = row.length;
    }
    ByteSink sink = new ByteSink();
    Arrays.fill(sink.bytes(), (byte) -1);
    sink.size(3);
    encoder.encode(arena, offsets, lengths, 1, rows.size() + 1, sink);
    assertThat(sink.bytes()).startsWith(-1, -1, -1);
    return Arrays.copyOfRange(sink.bytes(), 3, sink.size());
  }

  /** Decodes the payload from between so many other bytes. */
  static List<byte[]> decode(RowDecoder decoder, byte[] payload, int before, int after) {
    byte[] buffer = new byte[before + payload.length + after];
    Arrays.fill(buffer, (byte) -1);
    System.arraycopy(payload, 0, buffer, before, payload.length);
    decoder.reset(buffer, before, payload.length);
    List<byte[]> rows = new ArrayList<>();
    while (decoder.hasNext()) {
      decoder.next(rows, Blocks::addCopy);
    }
    return rows;
  }

  static void addCopy(List<byte[]> rows, Object base, long offset, int length) {
    if (base instanceof long[] words) {
      Objects.checkFromIndexSize(offset - Platform.LONG_ARRAY_OFFSET, length, 8L * words.length);
    } else {
      Objects.checkFromIndexSize(
          offset - Platform.BYTE_ARRAY_OFFSET, length, ((byte[]) base).length);
    }
    if (offset % Long.BYTES != 0) {
      throw new AssertionError("A row is not aligned");
    }
    byte[] copy = new byte[length];
    Platform.copyMemory(base, offset, copy, Platform.BYTE_ARRAY_OFFSET, length);
    rows.add(copy);
  }

  static void assertSameRows(List<byte[]> actual, List<byte[]> expected) {
    assertThat(actual.size()).isEqualTo(expected.size());
    for (int i = 0; i < expected.size(); i++) {
      if (!Arrays.equals(actual.get(i), expected.get(i))) {
        assertThat(actual.get(i)).as("row %d", i).isEqualTo(expected.get(i));
      }
    }
  }

  /** Checks that the rows come back, and returns the payload. */
  static byte[] roundTrip(int numFields, Compressor compressor, List<byte[]> rows) {
    byte[] payload = encode(new RowEncoder(numFields, compressor), rows);
    assertSameRows(decode(new RowDecoder(numFields, compressor), payload, 0, 0), rows);
    return payload;
  }
}
