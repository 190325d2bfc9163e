package dev.cistern.spark.rows;

import org.apache.spark.sql.catalyst.expressions.UnsafeRow;

/** The numbers that the encoder and the decoder agree on. */
final class RowFormat {
  static final int TILE_ROWS = 256;

  // The block header is the row count above these two flags.
  static final int HAS_COLUMNS = 1;
  static final int HAS_TAILS = 2;
  static final int COUNT_SHIFT = 2;

  // A column starts with one of these, or else with a frame, whose first byte is none of them.
  static final int SPANS = 61;
  static final int DICTIONARY = 62;
  static final int DECIMALS = 63;

  private RowFormat() {}

  /** The 8-byte words that every row starts with: the null bits, then one for each field. */
  static int fixedWords(int numFields) {
    return UnsafeRow.calculateBitSetWidthInBytes(numFields) / Long.BYTES + numFields;
  }
}
