package dev.cistern.core.segment;

import dev.cistern.core.memory.BufferPool;
import dev.cistern.core.rpc.Body;
import io.netty.buffer.ByteBuf;
import io.netty.util.AbstractReferenceCounted;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * A segment's blocks in pooled pages: filled once as a sink, then read by any thread that holds a
 * reference. What it has lent stays valid after the last release.
 */
public final class MemoryBytes extends AbstractReferenceCounted
    implements SegmentBytes, SegmentWriter.Sink {
  private static final int PAGE_BYTES = 1 << 20;

  private final BufferPool pool;
  private final List<ByteBuf> pages = new ArrayList<>();
  private long unallocated;
  private ByteBuffer filling = ByteBuffer.allocate(0);

  /** Takes pages from the pool as it is filled, up to exactly this length. */
  public MemoryBytes(BufferPool pool, long length) {
    this.pool = pool;
    this.unallocated = length;
  }

  /** What a copy of this length takes from its pool. */
  public static long footprint(long length) {
    int rest = (int) (length % PAGE_BYTES);
    return length - rest + (rest == 0 ? 0 : BufferPool.footprint(rest));
  }

  @Override
  public void put(ByteBuffer source, int offset, int length) {
    for (int done = 0; done < length; ) {
      if (!filling.hasRemaining()) {
        addPage();
      }
      int count = Math.min(length - done, filling.remaining());
      int at = filling.position();
      filling.put(at, source, offset + done, count).position(at + count);
      done += count;
    }
  }

  @Override
  public void read(long offset, ByteBuffer into) {
    for (long at = offset; into.hasRemaining(); ) {
      int count = countInPage(at, into.remaining());
      into.put(pageOf(at).nioBuffer((int) (at % PAGE_BYTES), count));
      at += count;
    }
  }

  @Override
  public void lend(long offset, int length, Body body, BufferPool unused) {
    for (long at = offset; at < offset + length; ) {
      int count = countInPage(at, (int) (offset + length - at));
      body.add(pageOf(at).retainedSlice((int) (at % PAGE_BYTES), count));
      at += count;
    }
  }

  public void copyTo(SegmentWriter.Sink sink) throws IOException {
    for (ByteBuf page : pages) {
      sink.put(page.nioBuffer(), 0, page.readableBytes());
    }
  }

  @Override
  public MemoryBytes touch(Object hint) {
    return this;
  }

  @Override
  protected void deallocate() {
    pages.forEach(ByteBuf::release);
  }

  private void addPage() {
    if (unallocated == 0) {
      throw new IllegalStateException("More bytes than were announced");
    }
    int size = (int) Math.min(PAGE_BYTES, unallocated);
    ByteBuf page = pool.allocate(size).writerIndex(size);
    pages.add(page);
    unallocated -= size;
    filling = page.nioBuffer().slice();
  }

  private ByteBuf pageOf(long offset) {
    return pages.get((int) (offset / PAGE_BYTES));
  }

  private static int countInPage(long offset, int wanted) {
    return Math.min(wanted, PAGE_BYTES - (int) (offset % PAGE_BYTES));
  }
}
