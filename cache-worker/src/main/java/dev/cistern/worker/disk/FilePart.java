package dev.cistern.worker.disk;

import io.netty.channel.FileRegion;
import io.netty.util.AbstractReferenceCounted;
import java.io.EOFException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.WritableByteChannel;

/** A range of a segment file that goes to a socket with no copy. It keeps the file in being. */
final class FilePart extends AbstractReferenceCounted implements FileRegion {
  private final SegmentFile file;
  private final long position;
  private final long count;
  private long transferred;

  /** Takes over one reference to the file. */
  FilePart(SegmentFile file, long position, long count) {
    this.file = file;
    this.position = position;
    this.count = count;
  }

  @Override
  public long transferTo(WritableByteChannel target, long from) throws IOException {
    try (FileChannel channel = file.open()) {
      long sent = channel.transferTo(position + from, count - from, target);
      if (sent == 0 && channel.size() < position + count) {
        throw new EOFException(file.path() + " is too short");
      }
      transferred += sent;
      return sent;
    }
  }

  @Override
  public long position() {
    return position;
  }

  @Override
  public long count() {
    return count;
  }

  @Override
  public long transferred() {
    return transferred;
  }

  @Override
  @Deprecated
  @SuppressWarnings("InlineMeSuggester") // Netty's misspelt method must still be implemented.
  public long transfered() {
    return transferred;
  }

  @Override
  public FilePart retain() {
    return retain(1);
  }

  @Override
  public FilePart retain(int increment) {
    super.retain(increment);
    return this;
  }

  @Override
  public FilePart touch() {
    return this;
  }

  @Override
  public FilePart touch(Object hint) {
    return this;
  }

  @Override
  protected void deallocate() {
    file.release();
  }
}
