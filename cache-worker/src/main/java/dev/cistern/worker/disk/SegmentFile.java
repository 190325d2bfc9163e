package dev.cistern.worker.disk;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.cistern.core.memory.BufferPool;
import dev.cistern.core.rpc.Body;
import dev.cistern.core.segment.SegmentBytes;
import dev.cistern.core.segment.SegmentIndex;
import dev.cistern.core.segment.SegmentWriter;
import io.netty.buffer.ByteBuf;
import io.netty.util.AbstractReferenceCounted;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A segment on a disk, deleted once nothing refers to it. It is opened for each use, so that a
 * large cache holds no descriptors.
 */
public final class SegmentFile extends AbstractReferenceCounted implements SegmentBytes {
  // Small enough to stay in the processor's cache between the copy in and the copy out. Whole,
  // aligned writes also cost the page cache least.
  private static final int STAGING_BYTES = 256 << 10;

  private final Disk disk;
  private final FileName name;
  private final Path path;
  private volatile long length;

  /** Puts a segment's blocks into a sink. */
  public interface Source {
    SegmentIndex writeTo(SegmentWriter.Sink sink) throws IOException;
  }

  SegmentFile(Disk disk, FileName name, long length) {
    this.disk = disk;
    this.name = name;
    this.path = disk.directory().resolve(name.toString());
    this.length = length;
  }

  public Disk disk() {
    return disk;
  }

  public FileName name() {
    return name;
  }

  /** Until the file is written, the most that it can come to. */
  public long length() {
    return length;
  }

  /** The footer comes last, so a torn file has none. */
  public SegmentIndex write(Source source, BufferPool pool) throws IOException {
    ByteBuf memory = pool.allocate((int) Math.min(STAGING_BYTES, length));
    try (FileChannel channel = FileChannel.open(path, CREATE_NEW, WRITE)) {
      ByteBuffer staging = memory.nioBuffer(0, memory.capacity()).slice();
      SegmentIndex index =
          source.writeTo(
              (from, offset, count) -> {
                for (int done = 0; done < count; ) {
                  int at = staging.position();
                  int part = Math.min(count - done, staging.remaining());
                  staging.put(at, from, offset + done, part).position(at + part);
                  done += part;
                  if (!staging.hasRemaining()) {
                    writeAll(channel, staging.flip());
                    staging.clear();
                  }
                }
              });
      writeAll(channel, staging.flip());
      writeAll(channel, ByteBuffer.wrap(index.footer()));
      return index;
    } finally {
      memory.release();
    }
  }

  public SegmentIndex readIndex() throws IOException {
    return SegmentIndex.read(name.slot(), name.interval(), this, length);
  }

  public boolean isGone() {
    return Files.notExists(path);
  }

  @Override
  public void read(long offset, ByteBuffer into) throws IOException {
    try (FileChannel channel = open()) {
      for (long at = offset; into.hasRemaining(); ) {
        int count = channel.read(into, at);
        if (count < 0) {
          throw new EOFException(path + " ends at " + at);
        }
        at += count;
      }
    }
  }

  @Override
  public void lend(long offset, int count, Body body, BufferPool pool) throws IOException {
    // Once the answer is under way, a missing file could only break its whole connection.
    if (Files.size(path) < offset + count) {
      throw new EOFException(path + " is too short");
    }
    retain();
    body.add(new FilePart(this, offset, count));
  }

  @Override
  public SegmentFile touch(Object hint) {
    return this;
  }

  @Override
  protected void deallocate() {
    disk.delete(this);
  }

  Path path() {
    return path;
  }

  FileChannel open() throws IOException {
    return FileChannel.open(path);
  }

  void setLength(long written) {
    length = written;
  }

  private static void writeAll(FileChannel channel, ByteBuffer bytes) throws IOException {
    while (bytes.hasRemaining()) {
      channel.write(bytes);
    }
  }
}
