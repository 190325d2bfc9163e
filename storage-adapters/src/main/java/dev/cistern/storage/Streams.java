package dev.cistern.storage;

import dev.cistern.core.store.Content;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;

/** Moves bytes in pieces that are large enough to make system calls rare. */
public final class Streams {
  private static final int PIECE_BYTES = 128 << 10;

  /** Reads some bytes at a position, and returns their number, or -1 at the end of the file. */
  public interface PositionedRead {
    int read(long position, ByteBuffer into) throws IOException;
  }

  private Streams() {}

  public static void copy(Content content, OutputStream out) throws IOException {
    byte[] piece = new byte[(int) Math.min(PIECE_BYTES, content.length() + 1)];
    try (InputStream in = content.open()) {
      for (int count = in.read(piece); count >= 0; count = in.read(piece)) {
        out.write(piece, 0, count);
      }
    }
  }

  /**
   * Reads until the buffer is full or the stream ends. The buffer's position shows what arrived,
   * also after an exception.
   */
  public static void fill(ByteBuffer into, InputStream in) throws IOException {
    boolean inPlace = into.hasArray();
    byte[] piece = inPlace ? into.array() : new byte[Math.min(PIECE_BYTES, into.remaining())];
    while (into.hasRemaining()) {
      int start = inPlace ? into.arrayOffset() + into.position() : 0;
      int count = in.read(piece, start, Math.min(PIECE_BYTES, into.remaining()));
      if (count < 0) {
        return;
      }
      if (inPlace) {
        into.position(into.position() + count);
      } else {
        into.put(piece, 0, count);
      }
    }
  }

  /** Reads from the offset on, at most {@code step} bytes a call, until buffer or file ends. */
  public static void fill(ByteBuffer into, long offset, int step, PositionedRead file)
      throws IOException {
    long end = offset + into.remaining();
    while (into.hasRemaining()) {
      ByteBuffer part = into.slice(into.position(), Math.min(step, into.remaining()));
      int count = file.read(end - into.remaining(), part);
      if (count < 0) {
        return;
      }
      into.position(into.position() + count);
    }
  }
}
