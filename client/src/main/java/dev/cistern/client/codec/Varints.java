package dev.cistern.client.codec;

/** Writes unsigned LEB128 numbers, which {@link ByteSource#readVarint} reads. */
public final class Varints {
  public static final int MAX_BYTES = 10;

  private Varints() {}

  public static int size(long value) {
    return (70 - Long.numberOfLeadingZeros(value | 1)) / 7;
  }

  public static void append(long value, ByteSink sink) {
    sink.size(put(value, size(value), sink.room(MAX_BYTES), sink.size()));
  }

  /** Writes exactly {@code size} bytes, which may be more than needed, and returns their end. */
  public static int put(long value, int size, byte[] target, int position) {
    int last = position + size - 1;
    while (position < last) {
      target[position++] = (byte) (value | 0x80);
      value >>>= 7;
    }
    target[last] = (byte) value;
    return last + 1;
  }
}
