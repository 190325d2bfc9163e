package dev.cistern.spark.rows;

/**
 * A field of variable length has its offset and size in its word. Spark lays such fields out one
 * after another, so the offset follows from the sizes before it. A span stores the size and the gap
 * to that guess, which is right for any word and costs nothing when the guess is.
 *
 * <p>{@code ends} holds the guess for each row: where its latest span ended.
 */
final class Spans {
  private static final long LOW_HALF = 0xFFFF_FFFFL;

  private Spans() {}

  /** Whether the word points into the tail of a row of this length. */
  static boolean isPlausible(long word, int fixedBytes, int rowLength) {
    long offset = word >>> 32;
    return offset >= fixedBytes && offset + (word & LOW_HALF) <= rowLength;
  }

  /** Replaces each word by its size plus one, or leaves it zero, and fills in its gap. */
  static void split(long[] words, long[] gaps, long[] ends, int count) {
    for (int i = 0; i < count; i++) {
      long present = Frame.maskIfNonZero(words[i]);
      long size = words[i] & LOW_HALF;
      long gap = ((words[i] >>> 32) - ends[i]) & present;
      words[i] = size - present;
      gaps[i] = gap;
      ends[i] += gap + padded(size);
    }
  }

  /** Undoes {@link #split}, into every stride-th place. */
  static void join(
      long[] sizes, long[] gaps, long[] ends, int count, long[] target, int start, int stride) {
    for (int i = 0; i < count; i++) {
      long present = Frame.maskIfNonZero(sizes[i]);
      long size = sizes[i] + present;
      long offset = ends[i] + gaps[i];
      target[start + i * stride] = (offset << 32 | size) & present;
      ends[i] = offset + padded(size);
    }
  }

  private static long padded(long size) {
    return (size + 7) & ~7;
  }
}
