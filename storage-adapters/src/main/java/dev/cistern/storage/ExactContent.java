package dev.cistern.storage;

import dev.cistern.core.store.Content;
import java.io.IOException;
import java.io.InputStream;

/**
 * Holds back a content's last bytes until its stream has ended where it should. S3 publishes an
 * object as soon as it has them, so a later failure could no longer abort the write.
 */
final class ExactContent implements Content {
  private final Content content;
  private final long length;

  ExactContent(Content content) {
    this.content = content;
    this.length = content.length();
  }

  @Override
  public long length() {
    return length;
  }

  @Override
  public InputStream open() throws IOException {
    if (length > 0) {
      return new ExactStream(content.open());
    }
    try (InputStream source = content.open()) {
      expectEnd(source);
    }
    return InputStream.nullInputStream();
  }

  private void expectEnd(InputStream source) throws IOException {
    if (source.read() >= 0) {
      throw new IOException("The content is longer than the announced " + length + " bytes");
    }
  }

  private final class ExactStream extends InputStream {
    private final InputStream source;
    private long remaining = length;

    ExactStream(InputStream source) {
      this.source = source;
    }

    @Override
    public int read() throws IOException {
      byte[] one = new byte[1];
      return readNBytes(one, 0, 1) == 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public int read(byte[] into, int offset, int wanted) throws IOException {
      if (remaining == 0) {
        return -1;
      }
      int count = source.read(into, offset, (int) Math.min(wanted, remaining));
      if (count < 0) {
        throw new IOException("The content ended " + remaining + " bytes early");
      }
      if (count == remaining) {
        expectEnd(source);
      }
      remaining -= count;
      return count;
    }

    @Override
    public void close() throws IOException {
      source.close();
    }
  }
}
