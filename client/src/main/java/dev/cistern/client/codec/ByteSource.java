package dev.cistern.client.codec;

import static dev.cistern.client.codec.MalformedPayloadException.check;

import java.util.Objects;

/** A reusable cursor over a payload. Going past its end is a {@link MalformedPayloadException}. */
public final class ByteSource {
  private byte[] bytes = {};
  private int position;
  private int end;

  public void reset(byte[] payload, int offset, int length) {
    position = Objects.checkFromIndexSize(offset, length, payload.length);
    end = offset + length;
    bytes = payload;
  }

  /** The backing array, for reading what {@link #take} returns. */
  public byte[] bytes() {
    return bytes;
  }

  /** Moves past so many bytes, and returns the position of the first. */
  public int take(long count) {
    check(count >= 0 && count <= end - position, "it ends early");
    int start = position;
    position += (int) count;
    return start;
  }

  public int readUnsignedByte() {
    return bytes[take(1)] & 0xFF;
  }

  public long readVarint() {
    long value = 0;
    for (int shift = 0; shift < Long.SIZE; shift += 7) {
      int next = readUnsignedByte();
      value |= (long) (next & 0x7F) << shift;
      if (next < 0x80) {
        return value;
      }
    }
    throw new MalformedPayloadException("a number has no end", null);
  }

  public boolean hasMore() {
    return position < end;
  }

  public void expectEnd() {
    check(position == end, "bytes are left over");
  }
}
