package dev.cistern.core.rpc;

import dev.cistern.core.memory.BufferPool;
import io.netty.buffer.ByteBuf;
import io.netty.channel.FileRegion;
import io.netty.util.ReferenceCounted;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.WritableByteChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** The bytes to send after a message, as buffers and file regions that it owns. */
public final class Body {
  private final List<ReferenceCounted> parts = new ArrayList<>();
  private int length;

  public Body add(ByteBuf buffer) {
    return add(buffer, buffer.readableBytes());
  }

  public Body add(FileRegion region) {
    return add(region, region.count());
  }

  private Body add(ReferenceCounted part, long size) {
    parts.add(part);
    length = Math.toIntExact(length + size);
    return this;
  }

  public int length() {
    return length;
  }

  /** Hands each part over, in order, leaving the body empty. */
  public void drainTo(Consumer<ReferenceCounted> owner) {
    parts.forEach(owner);
    parts.clear();
    length = 0;
  }

  public void release() {
    drainTo(ReferenceCounted::release);
  }

  /** Turns the body into one buffer, for a receiver in the same process. Leaves it empty. */
  public ByteBuf gather(BufferPool pool) throws IOException {
    if (parts.size() == 1 && parts.get(0) instanceof ByteBuf only) {
      drainTo(part -> {});
      return only;
    }
    ByteBuf whole = pool.allocate(length);
    try {
      for (ReferenceCounted part : parts) {
        if (part instanceof FileRegion region) {
          copy(region, whole);
        } else {
          whole.writeBytes((ByteBuf) part);
        }
      }
      return whole.retain();
    } finally {
      whole.release();
      release();
    }
  }

  /** Moves the next part of a region into a buffer, until one is exhausted or the other is full. */
  public static void copy(FileRegion region, ByteBuf into) throws IOException {
    WritableByteChannel channel =
        new WritableByteChannel() {
          @Override
          public int write(ByteBuffer source) {
            int count = Math.min(source.remaining(), into.writableBytes());
            into.writeBytes(source.slice(source.position(), count));
            source.position(source.position() + count);
            return count;
          }

          @Override
          public boolean isOpen() {
            return true;
          }

          @Override
          public void close() {}
        };
    while (region.transferred() < region.count() && into.isWritable()) {
      if (region.transferTo(channel, region.transferred()) <= 0) {
        throw new EOFException("A file is shorter than its region");
      }
    }
  }
}
