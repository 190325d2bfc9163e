package dev.cistern.spark.rows;

import static dev.cistern.client.codec.MalformedPayloadException.check;
import static dev.cistern.spark.rows.RowFormat.TILE_ROWS;
import static org.apache.spark.unsafe.Platform.BYTE_ARRAY_OFFSET;
import static org.apache.spark.unsafe.Platform.LONG_ARRAY_OFFSET;

import dev.cistern.client.codec.ByteSource;
import dev.cistern.client.codec.Compressor;
import dev.cistern.client.codec.MalformedPayloadException;
import dev.cistern.client.codec.OpaqueDecoder;
import java.util.NoSuchElementException;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.unsafe.Platform;

/**
 * Reads the payloads of a {@link RowEncoder} with the same arguments, one tile at a time. {@link
 * #reset} and {@link #next} throw {@link MalformedPayloadException}. Used by one thread.
 */
public final class RowDecoder {
  private static final int MAX_SPARE_WORDS = 8192;

  private final int fixedWords;
  private final ByteSource source = new ByteSource();
  private final TileReader tiles = new TileReader();
  private final OpaqueDecoder tails;

  private long[] tile = {};
  private long[] assembled = {};

  private int columns;
  private boolean hasTails;
  private int rowsLeft;
  private int tileRows;
  private int tileRow;
  private int tailsRead;

  public RowDecoder(int numFields, Compressor compressor) {
    fixedWords = RowFormat.fixedWords(numFields);
    tails = new OpaqueDecoder(compressor);
  }

  /**
   * Starts on a payload, which must stay untouched until the next reset. At an offset that is a
   * multiple of 8, rows that were stored raw are not even copied.
   */
  public void reset(byte[] payload, int offset, int length) {
    rowsLeft = 0;
    source.reset(payload, offset, length);
    long header = source.readVarint();
    long count = header >>> RowFormat.COUNT_SHIFT;
    check(count > 0 && count <= Integer.MAX_VALUE, "the row count is out of range");
    columns = (header & RowFormat.HAS_COLUMNS) == 0 ? 0 : fixedWords;
    hasTails = (header & RowFormat.HAS_TAILS) != 0;
    if (hasTails) {
      tails.read(source);
    }
    tailsRead = 0;
    tileRows = 0;
    tileRow = 0;
    rowsLeft = (int) count;
  }

  public boolean hasNext() {
    return rowsLeft > 0;
  }

  /** Points the row at 8-byte aligned bytes that are valid until the next call or reset. */
  public void next(UnsafeRow row) {
    next(row, UnsafeRow::pointTo);
  }

  /** Takes the place of an {@code UnsafeRow}, which asserts that its length is whole words. */
  interface Pointer<R> {
    void pointTo(R row, Object base, long offset, int length);
  }

  <R> void next(R row, Pointer<R> pointer) {
    if (rowsLeft == 0) {
      throw new NoSuchElementException();
    }
    if (tileRow == tileRows) {
      readTile();
    }
    int index = tileRow++;
    rowsLeft--;
    if (hasTails) {
      pointWithTail(row, pointer, index);
    } else {
      int fixedBytes = columns * Long.BYTES;
      pointer.pointTo(row, tile, LONG_ARRAY_OFFSET + (long) index * fixedBytes, fixedBytes);
    }
  }

  private void readTile() {
    int count = Math.min(TILE_ROWS, rowsLeft);
    int words = Math.multiplyExact(count, columns);
    if (tile.length < words) {
      tile = new long[words];
    }
    tiles.read(source, count, columns, hasTails, tile);
    if (hasTails) {
      checkLengths(count);
    }
    if (count == rowsLeft) {
      source.expectEnd();
    }
    tileRows = count;
    tileRow = 0;
  }

  /** Everything that {@link #pointWithTail} does unchecked rests on this. */
  private void checkLengths(int count) {
    long fixedBytes = (long) columns * Long.BYTES;
    long end = tailsRead;
    for (int i = 0; i < count; i++) {
      long length = tiles.length(i);
      check(length >= fixedBytes && length <= Integer.MAX_VALUE, "a row's length is out of range");
      end += length - fixedBytes;
    }
    check(
        count == rowsLeft ? end == tails.length() : end <= tails.length(),
        "the rows' lengths do not add up");
  }

  private <R> void pointWithTail(R row, Pointer<R> pointer, int index) {
    int fixedBytes = columns * Long.BYTES;
    int length = (int) tiles.length(index);
    long tailOffset = (long) BYTE_ARRAY_OFFSET + tails.offset() + tailsRead;
    int tailBytes = length - fixedBytes;
    tailsRead += tailBytes;
    if (fixedBytes == 0 && tailOffset % Long.BYTES == 0) {
      pointer.pointTo(row, tails.bytes(), tailOffset, length);
      return;
    }
    int words = length / Long.BYTES + 1;
    if (assembled.length < words) {
      assembled = new long[words + Math.min(words, MAX_SPARE_WORDS)];
    }
    System.arraycopy(tile, index * columns, assembled, 0, columns);
    Platform.copyMemory(
        tails.bytes(), tailOffset, assembled, (long) LONG_ARRAY_OFFSET + fixedBytes, tailBytes);
    pointer.pointTo(row, assembled, LONG_ARRAY_OFFSET, length);
  }
}
