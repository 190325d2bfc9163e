package dev.cistern.spark.rows;

import dev.cistern.client.codec.ByteSource;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Stores numbers of one bit width back to back, lowest bit first. */
final class Bits {
  /** A wider number may not fit one 8-byte load, so the next width after this is 64. */
  static final int MAX_PARTIAL_WIDTH = 56;

  /** Packing stores whole words, and so needs this much room past its last byte. */
  static final int SLACK = Long.BYTES;

  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private Bits() {}

  /** The narrowest width that holds this unsigned number. */
  static int width(long value) {
    int width = Long.SIZE - Long.numberOfLeadingZeros(value);
    return width > MAX_PARTIAL_WIDTH ? Long.SIZE : width;
  }

  static int bytes(int count, int width) {
    return (count * width + 7) >>> 3;
  }

  /** Stores each {@code (value - base) >>> shift}, and returns the end position. */
  static int pack(
      long[] values, int count, long base, int shift, int width, byte[] target, int position) {
    if (width == Long.SIZE) {
      for (int i = 0; i < count; i++) {
        WORDS.set(target, position + i * Long.BYTES, (values[i] - base) >>> shift);
      }
    } else if (width > 0) {
      long pending = 0;
      int bits = 0;
      int next = position;
      for (int i = 0; i < count; i++) {
        pending |= (values[i] - base) >>> shift << bits;
        WORDS.set(target, next, pending);
        bits += width;
        next += bits >>> 3;
        pending >>>= bits & ~7;
        bits &= 7;
      }
    }
    return position + bytes(count, width);
  }

  /** Reads numbers, and puts each {@code base + (number << shift)} at every stride-th place. */
  static void unpack(
      ByteSource source,
      int count,
      long base,
      int shift,
      int width,
      long[] target,
      int start,
      int stride) {
    if (width == 0) {
      for (int i = 0; i < count; i++) {
        target[start + i * stride] = base;
      }
      return;
    }
    int size = bytes(count, width);
    int position = source.take(size);
    byte[] bytes = source.bytes();
    if (bytes.length - position - size < SLACK) {
      bytes = Arrays.copyOf(Arrays.copyOfRange(bytes, position, position + size), size + SLACK);
      position = 0;
    }
    long mask = -1L >>> -width;
    for (int i = 0, bit = 0; i < count; i++, bit += width) {
      long word = (long) WORDS.get(bytes, position + (bit >>> 3));
      target[start + i * stride] = base + ((word >>> (bit & 7) & mask) << shift);
    }
  }
}
