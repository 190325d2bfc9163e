package dev.cistern.spark.rows;

import static dev.cistern.client.codec.MalformedPayloadException.check;

import dev.cistern.client.codec.ByteSink;
import dev.cistern.client.codec.ByteSource;
import dev.cistern.client.codec.Varints;

/** Frame-of-reference coding: each word is {@code base + (code << shift)}, with narrow codes. */
final class Frame {
  // The first byte: a width, and which other parts follow.
  private static final int WIDTH_MASK = 0x3F;
  private static final int FULL_WIDTH = Bits.MAX_PARTIAL_WIDTH + 1;
  private static final int HAS_BASE = 0x40;
  private static final int HAS_OPTIONS = 0x80;

  // The options byte.
  private static final int SHIFT_MASK = 0x3F;
  private static final int ZERO_APART = 0x40;
  private static final int SIGNED_INTS = 0x80;

  private static final int MAX_HEADER_BYTES = 2 + Varints.MAX_BYTES;
  private static final int SAMPLED_WORDS = 16;
  private static final long LOW_HALF = 0xFFFF_FFFFL;

  private long base;
  private int width;
  private int options;

  /** Chooses the frame for these words, and returns its width. */
  int fit(long[] words, int count) {
    long first = words[0];
    long differing = 0;
    for (int i = 0; i < count; i++) {
      differing |= words[i] ^ first;
    }
    return fit(words, count, differing);
  }

  /** The same, given the bits in which any word differs from the first. */
  int fit(long[] words, int count, long differing) {
    int shift = Long.numberOfTrailingZeros(differing) & SHIFT_MASK;
    options = shift;
    width = Bits.width(differing >>> shift);
    // The bits that all words share make a good base, unless they lie around a power of two.
    base = words[0] & ~(((1L << width) - 1) << shift);
    if (width > 0 && (differing >>> 31 != 0 || isLoose(words, count, shift))) {
      fitToRange(words, count, shift);
    }
    // Few words may not repay the header.
    int plainWidth = Bits.width(words[0] | differing);
    if (count * (plainWidth - width) <= Byte.SIZE * extraHeaderBytes()) {
      base = 0;
      options = 0;
      width = plainWidth;
    }
    return width;
  }

  /** Whether a few words leave hope that the exact range saves more than one bit. */
  private boolean isLoose(long[] words, int count, int shift) {
    long quarter = (1L << width >>> 2) << shift;
    long first = words[0];
    for (int i = Math.min(count - 1, SAMPLED_WORDS); i > 0; i--) {
      if (Math.abs(words[i] - first) >= quarter && first != 0 && words[i] != 0) {
        return false;
      }
    }
    return true;
  }

  private void fitToRange(long[] words, int count, int shift) {
    long min = Long.MAX_VALUE;
    long max = Long.MIN_VALUE;
    for (int i = 0; i < count; i++) {
      min = Math.min(min, words[i]);
      max = Math.max(max, words[i]);
    }
    base = min;
    width = Bits.width((max - min) >>> shift);
    if (min >= 0 && max >>> 31 == 1) {
      trySignedInts(words, count, shift);
    }
    if (min == 0 && width > Byte.SIZE) {
      tryZeroApart(words, count, max, shift);
    }
  }

  /** Spark leaves the upper half of an int's word zero, so that -1 is far from 0. */
  private void trySignedInts(long[] words, int count, int shift) {
    int min = Integer.MAX_VALUE;
    int max = Integer.MIN_VALUE;
    for (int i = 0; i < count; i++) {
      min = Math.min(min, (int) words[i]);
      max = Math.max(max, (int) words[i]);
    }
    keepIfNarrower(min, max, shift | SIGNED_INTS);
  }

  /** A null is a zero word. It takes the code just below the smallest other word. */
  private void tryZeroApart(long[] words, int count, long max, int shift) {
    long belowMin = max;
    for (int i = 0; i < count; i++) {
      belowMin = Math.min(belowMin, (words[i] - (1L << shift)) & Long.MAX_VALUE);
    }
    keepIfNarrower(belowMin, max, shift | ZERO_APART);
  }

  private void keepIfNarrower(long min, long max, int otherOptions) {
    int otherWidth = Bits.width((max - min) >>> (otherOptions & SHIFT_MASK));
    if (otherWidth < width) {
      base = min;
      width = otherWidth;
      options = otherOptions;
    }
  }

  private int extraHeaderBytes() {
    return (options == 0 ? 0 : 1) + (base == 0 ? 0 : Varints.size(zigZag(base)));
  }

  /** Fits and writes. Overwrites the words. */
  void write(long[] words, int count, ByteSink sink) {
    fit(words, count);
    writeFitted(words, count, sink);
  }

  /** Writes the words that were last fitted, and overwrites them. */
  void writeFitted(long[] words, int count, ByteSink sink) {
    byte[] target = sink.room(MAX_HEADER_BYTES + count * Long.BYTES + Bits.SLACK);
    int position = sink.size();
    int flags = (base == 0 ? 0 : HAS_BASE) | (options == 0 ? 0 : HAS_OPTIONS);
    target[position++] = (byte) (Math.min(width, FULL_WIDTH) | flags);
    if (options != 0) {
      target[position++] = (byte) options;
      applyOptions(words, count);
    }
    if (base != 0) {
      position = Varints.put(zigZag(base), Varints.size(zigZag(base)), target, position);
    }
    sink.size(Bits.pack(words, count, base, options & SHIFT_MASK, width, target, position));
  }

  private void applyOptions(long[] words, int count) {
    if ((options & SIGNED_INTS) != 0) {
      for (int i = 0; i < count; i++) {
        words[i] = (int) words[i];
      }
    } else if ((options & ZERO_APART) != 0) {
      for (int i = 0; i < count; i++) {
        words[i] |= base & ~maskIfNonZero(words[i]);
      }
    }
  }

  static void read(ByteSource source, int count, long[] target) {
    read(source.readUnsignedByte(), source, count, target, 0, 1);
  }

  /** Reads the rest of a frame that began with {@code head} into every stride-th place. */
  static void read(int head, ByteSource source, int count, long[] target, int start, int stride) {
    int widthCode = head & WIDTH_MASK;
    check(widthCode <= FULL_WIDTH, "a column has an unknown width");
    int width = widthCode == FULL_WIDTH ? Long.SIZE : widthCode;
    int options = (head & HAS_OPTIONS) == 0 ? 0 : source.readUnsignedByte();
    long base = (head & HAS_BASE) == 0 ? 0 : unZigZag(source.readVarint());
    Bits.unpack(source, count, base, options & SHIFT_MASK, width, target, start, stride);
    if ((options & SIGNED_INTS) != 0) {
      for (int i = 0; i < count; i++) {
        target[start + i * stride] &= LOW_HALF;
      }
    } else if ((options & ZERO_APART) != 0) {
      for (int i = 0; i < count; i++) {
        long word = target[start + i * stride];
        target[start + i * stride] = word & maskIfNonZero(word - base);
      }
    }
  }

  /** All ones or all zeros, without a branch, which scattered nulls would keep mispredicting. */
  static long maskIfNonZero(long word) {
    return (word | -word) >> 63;
  }

  private static long zigZag(long value) {
    return value << 1 ^ value >> 63;
  }

  private static long unZigZag(long value) {
    return value >>> 1 ^ -(value & 1);
  }
}
