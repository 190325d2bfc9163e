package dev.cistern.spark.rows;

import static org.apache.spark.unsafe.Platform.BYTE_ARRAY_OFFSET;
import static org.apache.spark.unsafe.Platform.INT_ARRAY_OFFSET;
import static org.apache.spark.unsafe.Platform.LONG_ARRAY_OFFSET;

import dev.cistern.client.codec.ByteSink;
import dev.cistern.client.codec.ByteSource;
import java.util.Objects;
import org.apache.spark.unsafe.Platform;

/**
 * A shortcut for tiles of a few rows, where choosing a frame costs more than it saves. It handles a
 * run of plain columns, whose frame is a width alone, and stops at the first other one.
 *
 * <p>The loops run over addresses, not int counters, so that the JIT does not unroll them for so
 * few turns.
 */
final class SmallTiles {
  static final int MAX_ROWS = 12;

  /** Wider words may be negative ints, doubles or spans, which have better codings. */
  private static final int MAX_WRITTEN_WIDTH = 31;

  private static final int MAX_COLUMN_BYTES = 1 + MAX_ROWS * Long.BYTES + Bits.SLACK;

  private SmallTiles() {}

  /** Returns the first column not written. Each row must lie in the arena and have them all. */
  static int write(
      byte[] arena, int[] offsets, int from, int count, int column, int columns, ByteSink sink) {
    Objects.checkFromIndexSize(from, count, offsets.length);
    long first = INT_ARRAY_OFFSET + (long) from * Integer.BYTES;
    long end = first + (long) count * Integer.BYTES;
    int limit = Math.multiplyExact(columns - column, 1 + count * Integer.BYTES);
    byte[] target = sink.room(Math.addExact(limit, Bits.SLACK));
    long address = (long) BYTE_ARRAY_OFFSET + sink.size();
    for (; column < columns; column++) {
      long word = BYTE_ARRAY_OFFSET + (long) column * Long.BYTES;
      long used = 0;
      for (long row = first; row != end; row += Integer.BYTES) {
        used |= Platform.getLong(arena, word + Platform.getInt(offsets, row));
      }
      if (used >>> MAX_WRITTEN_WIDTH != 0) {
        break;
      }
      int width = Long.SIZE - Long.numberOfLeadingZeros(used);
      Platform.putByte(target, address++, (byte) width);
      if (width > 0) {
        long pending = 0;
        int bits = 0;
        for (long row = first; row != end; row += Integer.BYTES) {
          pending |= Platform.getLong(arena, word + Platform.getInt(offsets, row)) << bits;
          Bits.store(target, address, pending);
          bits += width;
          address += bits >>> 3;
          pending >>>= bits & ~7;
          bits &= 7;
        }
        address += (bits + 7) >>> 3;
      }
    }
    sink.size((int) (address - BYTE_ARRAY_OFFSET));
    return column;
  }

  /** Fills in the rows' words, and returns the first column not read. */
  static int read(ByteSource source, int count, int column, int columns, long[] rows) {
    Objects.checkFromIndexSize(0, (long) count * columns, rows.length);
    byte[] bytes = source.bytes();
    int start = source.take(0);
    int position = start;
    long step = (long) columns * Long.BYTES;
    for (; column < columns && position < bytes.length - MAX_COLUMN_BYTES; column++) {
      int width = bytes[position] & 0xFF;
      if (width > Bits.MAX_PARTIAL_WIDTH) {
        break;
      }
      long mask = (1L << width) - 1;
      long bit = (position + 1L + BYTE_ARRAY_OFFSET) * Byte.SIZE;
      long to = LONG_ARRAY_OFFSET + (long) column * Long.BYTES;
      for (long end = to + count * step; to != end; to += step, bit += width) {
        Platform.putLong(rows, to, Bits.loadAtBit(bytes, bit) & mask);
      }
      position += 1 + Bits.bytes(count, width);
    }
    // Throws if the columns ran past the payload, before any row is handed out.
    source.take(position - start);
    return column;
  }
}
