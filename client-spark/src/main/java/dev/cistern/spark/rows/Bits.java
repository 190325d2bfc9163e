package dev.cistern.spark.rows;

import static org.apache.spark.unsafe.Platform.BYTE_ARRAY_OFFSET;
import static org.apache.spark.unsafe.Platform.LONG_ARRAY_OFFSET;

import dev.cistern.client.codec.ByteSource;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Objects;
import org.apache.spark.unsafe.Platform;

/**
 * Stores numbers of one bit width back to back, lowest bit first. Each method checks its ranges
 * once and then runs unchecked, moving as many numbers at a time as fit one word.
 */
final class Bits {
  /** A wider number may not fit one 8-byte load, so the next width after this is 64. */
  static final int MAX_PARTIAL_WIDTH = 56;

  /** Whole words are stored and loaded, which takes this much room past the last byte. */
  static final int SLACK = Long.BYTES;

  private static final boolean BIG_ENDIAN = ByteOrder.nativeOrder().equals(ByteOrder.BIG_ENDIAN);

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
    int size = bytes(count, width);
    Objects.checkFromIndexSize(position, size + SLACK, target.length);
    long address = (long) BYTE_ARRAY_OFFSET + position;
    if (width == Long.SIZE) {
      for (int i = 0; i < count; i++) {
        store(target, address + (long) i * Long.BYTES, (values[i] - base) >>> shift);
      }
    } else if (width > 0) {
      int done = 0;
      if (count >= 8 && 2 * width + shift <= MAX_PARTIAL_WIDTH) {
        done = count & ~7;
        if (4 * width + shift <= MAX_PARTIAL_WIDTH) {
          packFours(values, done, base, shift, width, target, address);
        } else {
          packTwos(values, done, base, shift, width, target, address);
        }
      }
      packOnes(values, done, count, base, shift, width, target, address + bytes(done, width));
    }
    return position + size;
  }

  private static void packOnes(
      long[] values, int from, int to, long base, int shift, int width, byte[] out, long address) {
    long pending = 0;
    int bits = 0;
    for (int i = from; i < to; i++) {
      pending |= (values[i] - base) >>> shift << bits;
      store(out, address, pending);
      bits += width;
      address += bits >>> 3;
      pending >>>= bits & ~7;
      bits &= 7;
    }
  }

  /** Eight numbers end on a byte boundary, so every group of eight has the same layout. */
  private static void packTwos(
      long[] values, int count, long base, int shift, int width, byte[] out, long address) {
    long bases = base + (base << width);
    int second = 2 * width;
    int third = 4 * width;
    int fourth = 6 * width;
    for (int i = 0; i < count; i += 8, address += width) {
      long word = pair(values, i, bases, shift, width);
      store(out, address, word);
      word = append(out, address, word, 0, pair(values, i + 2, bases, shift, width), second);
      word = append(out, address, word, second, pair(values, i + 4, bases, shift, width), third);
      append(out, address, word, third, pair(values, i + 6, bases, shift, width), fourth);
    }
  }

  private static void packFours(
      long[] values, int count, long base, int shift, int width, byte[] out, long address) {
    long bases = base + (base << width);
    for (int i = 0; i < count; i += 8, address += width) {
      long low = pair(values, i, bases, shift, width);
      low |= pair(values, i + 2, bases, shift, width) << (2 * width);
      long high = pair(values, i + 4, bases, shift, width);
      high |= pair(values, i + 6, bases, shift, width) << (2 * width);
      store(out, address, low);
      append(out, address, low, 0, high, 4 * width);
    }
  }

  /** Two numbers side by side. Sums wrap around alike, so both bases can be taken off at once. */
  private static long pair(long[] values, int i, long bases, int shift, int width) {
    return (values[i] + (values[i + 1] << width) - bases) >>> shift;
  }

  /** Stores bits at a bit offset, keeping those that the last word has in their first byte. */
  private static long append(byte[] out, long address, long last, int lastBit, long bits, int bit) {
    long word = (last >>> ((bit & ~7) - (lastBit & ~7))) | (bits << (bit & 7));
    store(out, address + (bit >>> 3), word);
    return word;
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
    Objects.checkFromToIndex(start, start + (count - 1L) * stride + 1, target.length);
    int size = bytes(count, width);
    int position = source.take(size);
    byte[] bytes = source.bytes();
    if (bytes.length - position - size < SLACK) {
      bytes = Arrays.copyOf(Arrays.copyOfRange(bytes, position, position + size), size + SLACK);
      position = 0;
    }
    long bit = ((long) BYTE_ARRAY_OFFSET + position) * Byte.SIZE;
    long to = LONG_ARRAY_OFFSET + (long) start * Long.BYTES;
    long step = (long) stride * Long.BYTES;
    long end = to + count * step;
    if (count >= 16 && 2 * width + shift <= MAX_PARTIAL_WIDTH) {
      int pairs = count / 2;
      unpackTwos(bytes, bit, pairs, base, shift, width, target, to, step);
      bit += 2L * pairs * width;
      to += 2L * pairs * step;
    }
    long mask = width == Long.SIZE ? -1 : (1L << width) - 1;
    for (; to != end; to += step, bit += width) {
      Platform.putLong(target, to, base + ((loadAtBit(bytes, bit) & mask) << shift));
    }
  }

  private static void unpackTwos(
      byte[] in,
      long bit,
      int pairs,
      long base,
      int shift,
      int width,
      long[] out,
      long to,
      long step) {
    long mask = ((1L << width) - 1) << shift;
    for (int i = 0; i < pairs; i++, bit += 2L * width) {
      long word = loadAtBit(in, bit) << shift;
      Platform.putLong(out, to, base + (word & mask));
      to += step;
      Platform.putLong(out, to, base + ((word >>> width) & mask));
      to += step;
    }
  }

  /** Unchecked. Gives at least 57 bits, counting {@code bit} from the start of the array object. */
  static long loadAtBit(byte[] bytes, long bit) {
    long word = Platform.getLong(bytes, bit >>> 3);
    return (BIG_ENDIAN ? Long.reverseBytes(word) : word) >>> (bit & 7);
  }

  /** Unchecked. */
  static void store(byte[] bytes, long address, long word) {
    Platform.putLong(bytes, address, BIG_ENDIAN ? Long.reverseBytes(word) : word);
  }
}
