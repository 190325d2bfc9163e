package dev.cistern.spark.rows;

import static dev.cistern.spark.rows.RowFormat.TILE_ROWS;

import dev.cistern.client.codec.Backoff;
import dev.cistern.client.codec.ByteSink;
import dev.cistern.client.codec.Prefetcher;
import java.util.Arrays;
import org.apache.spark.unsafe.Platform;
import org.jspecify.annotations.Nullable;

/** Writes the fixed words and the lengths of a few rows, which stay in cache between columns. */
final class TileWriter {
  /** Narrower columns are left to their frame: no other coding would repay the search for it. */
  private static final int MIN_SEARCHED_WIDTH = 12;

  private static final int MIN_DICTIONARY_ROWS = 16;

  /** Fractions such as 0.1 fill a mantissa, so a narrower column has none. */
  private static final int MIN_DECIMAL_WIDTH = 33;

  private final Prefetcher prefetcher = new Prefetcher();
  private final Frame frame = new Frame();
  private final Dictionary dictionary = new Dictionary();
  private final @Nullable Backoff[] dictionaryAttempts;
  private final long[] words = new long[TILE_ROWS];
  private final long[] derived = new long[TILE_ROWS];
  private final long[] ends = new long[TILE_ROWS];

  TileWriter(int maxColumns) {
    dictionaryAttempts = new Backoff[maxColumns];
  }

  /** Reads the arena unchecked: each row must lie inside it and have all the columns. */
  void write(
      byte[] arena,
      int[] offsets,
      int[] lengths,
      int from,
      int count,
      int columns,
      boolean hasTails,
      ByteSink sink) {
    int fixedBytes = columns * Long.BYTES;
    if (hasTails) {
      Arrays.fill(ends, 0, count, fixedBytes);
    }
    if (columns > 0) {
      prefetcher.load(arena, offsets, lengths, from, from + count);
    }
    for (int column = 0; column < columns; column++) {
      if (count <= SmallTiles.MAX_ROWS) {
        column = SmallTiles.write(arena, offsets, from, count, column, columns, sink);
        if (column == columns) {
          break;
        }
      }
      long position = Platform.BYTE_ARRAY_OFFSET + (long) column * Long.BYTES;
      long differing = gather(arena, offsets, from, count, position);
      if (hasTails && holdsSpans(lengths, from, count, fixedBytes)) {
        sink.write(RowFormat.SPANS);
        Spans.split(words, derived, ends, count);
        frame.write(words, count, sink);
        frame.write(derived, count, sink);
      } else {
        writeNumbers(column, count, differing, sink);
      }
    }
    if (hasTails) {
      for (int i = 0; i < count; i++) {
        words[i] = lengths[from + i] - ends[i];
      }
      frame.write(words, count, sink);
    }
  }

  /** Loads one word of each row, and returns the bits in which any differs from the first. */
  private long gather(byte[] arena, int[] offsets, int from, int count, long position) {
    long[] words = this.words;
    long first = Platform.getLong(arena, position + offsets[from]);
    long differing = 0;
    for (int i = 0; i < count; i++) {
      long word = Platform.getLong(arena, position + offsets[from + i]);
      words[i] = word;
      differing |= word ^ first;
    }
    return differing;
  }

  /** Judges by the first word that is not null. A wrong guess costs only space. */
  private boolean holdsSpans(int[] lengths, int from, int count, int fixedBytes) {
    for (int i = 0; i < count; i++) {
      if (words[i] != 0) {
        return Spans.isPlausible(words[i], fixedBytes, lengths[from + i]);
      }
    }
    return false;
  }

  private void writeNumbers(int column, int count, long differing, ByteSink sink) {
    int width = frame.fit(words, count, differing);
    if (width >= MIN_DECIMAL_WIDTH && writeDecimals(count, sink)) {
      return;
    }
    if (width >= MIN_SEARCHED_WIDTH
        && count >= MIN_DICTIONARY_ROWS
        && writeDictionary(column, count, width, sink)) {
      return;
    }
    frame.writeFitted(words, count, sink);
  }

  private boolean writeDecimals(int count, ByteSink sink) {
    int scale = Decimals.toDigits(words, count, derived);
    if (scale == Decimals.NO_SCALE) {
      return false;
    }
    sink.write(RowFormat.DECIMALS);
    sink.write(scale);
    frame.write(derived, count, sink);
    return true;
  }

  private boolean writeDictionary(int column, int count, int width, ByteSink sink) {
    Backoff attempts = dictionaryAttempts[column];
    if (attempts == null) {
      attempts = new Backoff(4, 128);
      dictionaryAttempts[column] = attempts;
    }
    if (!attempts.isDue(count)) {
      return false;
    }
    // As many entries as, with their indexes, take three quarters of the frame's bits.
    int limit = count * (3 * width / 4 - Bits.width(count / 2 - 1)) / width;
    int size = dictionary.build(words, count, limit, derived);
    attempts.report(count, size > 0);
    if (size == 0) {
      return false;
    }
    sink.write(RowFormat.DICTIONARY);
    sink.write(size);
    frame.write(dictionary.entries, size, sink);
    frame.write(derived, count, sink);
    return true;
  }
}
