package dev.cistern.spark.rows;

import java.util.Arrays;

/** Finds the distinct words of a column, and gives up early when there are too many. */
final class Dictionary {
  private static final int SLOT_BITS = 10;
  private static final int SLOT_MASK = (1 << SLOT_BITS) - 1;

  /** An entry's index plus one, or zero for a free slot. */
  private final byte[] slots = new byte[1 << SLOT_BITS];

  final long[] entries = new long[RowFormat.TILE_ROWS];

  /** Fills in each word's index, and returns the number of entries, or 0 above the limit. */
  int build(long[] words, int count, int limit, long[] indexes) {
    Arrays.fill(slots, (byte) 0);
    int size = 0;
    for (int i = 0; i < count; i++) {
      long word = words[i];
      int slot = (int) ((word * 0x9E37_79B9_7F4A_7C15L) >>> -SLOT_BITS);
      int entry;
      while ((entry = slots[slot] & 0xFF) != 0 && entries[entry - 1] != word) {
        slot = (slot + 1) & SLOT_MASK;
      }
      if (entry == 0) {
        if (size == limit) {
          return 0;
        }
        entries[size] = word;
        entry = ++size;
        slots[slot] = (byte) entry;
      }
      indexes[i] = entry - 1L;
    }
    return size;
  }
}
