package dev.cistern.core.segment;

import dev.cistern.core.memory.BufferPool;
import dev.cistern.core.rpc.Body;
import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.nio.ByteBuffer;

/** One copy of a segment: in memory, in a file or in the store. Calls may block. */
public interface SegmentBytes {
  /** Fills the rest of the buffer; throws {@link java.io.EOFException} if the copy is too short. */
  void read(long offset, ByteBuffer into) throws IOException;

  /** Adds a range to a response. Copies that can do so without copying override this. */
  default void lend(long offset, int length, Body body, BufferPool pool) throws IOException {
    ByteBuf buffer = pool.allocate(length).writerIndex(length);
    body.add(buffer);
    read(offset, buffer.nioBuffer());
  }
}
