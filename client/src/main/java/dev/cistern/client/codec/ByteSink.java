package dev.cistern.client.codec;

import java.io.OutputStream;
import java.util.Arrays;

/** A growing byte array that encoders may also write into directly. Not thread-safe. */
public final class ByteSink extends OutputStream {
  private static final int MAX_ARRAY = Integer.MAX_VALUE - 16;

  private byte[] bytes = new byte[256];
  private int size;

  /** Makes room for so many more bytes after {@link #size()}, and returns the backing array. */
  public byte[] room(int more) {
    if (more > bytes.length - size) {
      int needed = Math.addExact(size, more);
      bytes = Arrays.copyOf(bytes, Math.max(needed, (int) Math.min(MAX_ARRAY, 2L * bytes.length)));
    }
    return bytes;
  }

  /** The backing array, valid until the sink grows. */
  public byte[] bytes() {
    return bytes;
  }

  public int size() {
    return size;
  }

  /** Moves the end: past bytes written directly, or back to discard some. */
  public void size(int newSize) {
    size = newSize;
  }

  @Override
  public void write(int value) {
    room(1)[size++] = (byte) value;
  }

  @Override
  public void write(byte[] source, int offset, int length) {
    System.arraycopy(source, offset, room(length), size, length);
    size += length;
  }
}
