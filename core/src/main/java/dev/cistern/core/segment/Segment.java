package dev.cistern.core.segment;

import dev.cistern.core.store.Content;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.ByteBuffer;

/** A segment's index and one copy of its blocks. As {@link Content} it is the whole file. */
public record Segment(SegmentIndex index, SegmentBytes bytes) implements Content {
  @Override
  public long length() {
    return index.fileLength();
  }

  @Override
  public InputStream open() {
    return new SequenceInputStream(new BlockStream(), new ByteArrayInputStream(index.footer()));
  }

  private final class BlockStream extends InputStream {
    private long offset;

    @Override
    public int read() throws IOException {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public int read(byte[] into, int start, int length) throws IOException {
      if (offset == index.dataLength()) {
        return -1;
      }
      int count = (int) Math.min(length, index.dataLength() - offset);
      bytes.read(offset, ByteBuffer.wrap(into, start, count));
      offset += count;
      return count;
    }
  }
}
