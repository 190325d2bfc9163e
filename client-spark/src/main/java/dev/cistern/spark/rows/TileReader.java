package dev.cistern.spark.rows;

import static dev.cistern.client.codec.MalformedPayloadException.check;
import static dev.cistern.spark.rows.RowFormat.TILE_ROWS;

import dev.cistern.client.codec.ByteSource;
import java.util.Arrays;

/** Reads what {@link TileWriter} wrote. */
final class TileReader {
  private final long[] first = new long[TILE_ROWS];
  private final long[] second = new long[TILE_ROWS];
  private final long[] ends = new long[TILE_ROWS];

  /** Puts the rows' fixed words into {@code rows}, row after row. */
  void read(ByteSource source, int count, int columns, boolean hasTails, long[] rows) {
    if (hasTails) {
      Arrays.fill(ends, 0, count, columns * (long) Long.BYTES);
    }
    for (int column = 0; column < columns; column++) {
      if (count <= SmallTiles.MAX_ROWS) {
        column = SmallTiles.read(source, count, column, columns, rows);
        if (column == columns) {
          break;
        }
      }
      int head = source.readUnsignedByte();
      switch (head) {
        case RowFormat.SPANS -> {
          check(hasTails, "a column points into tails that are not there");
          Frame.read(source, count, first);
          Frame.read(source, count, second);
          Spans.join(first, second, ends, count, rows, column, columns);
        }
        case RowFormat.DICTIONARY -> readDictionary(source, count, rows, column, columns);
        case RowFormat.DECIMALS -> {
          int scale = source.readUnsignedByte();
          check(scale <= Decimals.MAX_SCALE, "a column has an unknown scale");
          Frame.read(source, count, first);
          Decimals.toWords(first, count, scale, rows, column, columns);
        }
        default -> Frame.read(head, source, count, rows, column, columns);
      }
    }
    if (hasTails) {
      Frame.read(source, count, first);
    }
  }

  /** The length that a tile with tails states for one of its rows. Not checked. */
  long length(int row) {
    return ends[row] + first[row];
  }

  private void readDictionary(ByteSource source, int count, long[] rows, int start, int stride) {
    int size = source.readUnsignedByte();
    Frame.read(source, size, first);
    Frame.read(source, count, second);
    for (int i = 0; i < count; i++) {
      long index = second[i];
      check(index >= 0 && index < size, "a column names an entry that is not there");
      rows[start + i * stride] = first[(int) index];
    }
  }
}
