package dev.cistern.testkit;

import dev.cistern.core.store.Content;
import dev.cistern.core.store.Store;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.ByteBuffer;
import java.util.SplittableRandom;

/** Bytes to write to a store, and a short way to read them back. */
public final class Contents {
  /** Something that a test does in the middle of a write. */
  public interface Step {
    void run() throws IOException;
  }

  /** The source of a content's streams. */
  public interface Source {
    InputStream open() throws IOException;
  }

  private Contents() {}

  /** Bytes that depend only on the length. */
  public static byte[] random(int length) {
    byte[] bytes = new byte[length];
    new SplittableRandom(length).nextBytes(bytes);
    return bytes;
  }

  public static Content of(byte[] bytes) {
    return of(bytes.length, () -> new ByteArrayInputStream(bytes));
  }

  public static Content of(long length, Source source) {
    return new Content() {
      @Override
      public long length() {
        return length;
      }

      @Override
      public InputStream open() throws IOException {
        return source.open();
      }
    };
  }

  /** A content whose streams take the step once they have given {@code offset} bytes. */
  public static Content withStepAt(int offset, byte[] bytes, Step step) {
    return of(
        bytes.length,
        () ->
            new SequenceInputStream(
                new SequenceInputStream(new ByteArrayInputStream(bytes, 0, offset), taking(step)),
                new ByteArrayInputStream(bytes, offset, bytes.length - offset)));
  }

  public static byte[] read(Store store, String key, long offset, int length) throws IOException {
    byte[] bytes = new byte[length];
    store.read(key, offset, ByteBuffer.wrap(bytes));
    return bytes;
  }

  private static InputStream taking(Step step) {
    return new InputStream() {
      @Override
      public int read() throws IOException {
        step.run();
        return -1;
      }

      @Override
      public int read(byte[] into, int offset, int wanted) throws IOException {
        return read();
      }
    };
  }
}
