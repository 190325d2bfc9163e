package dev.cistern.client.codec;

import static dev.cistern.client.codec.MalformedPayloadException.check;

/**
 * Gives back the concatenated records of an {@link OpaqueEncoder} as one range of bytes, valid
 * until the next payload. Records that were stored raw are not copied. Used by one thread.
 */
public final class OpaqueDecoder {
  private final Compressor compressor;
  private final ByteSource whole = new ByteSource();
  private final ByteSink expanded = new ByteSink();
  private byte[] bytes = {};
  private int offset;
  private int length;

  public OpaqueDecoder(Compressor compressor) {
    this.compressor = compressor;
  }

  /** Decodes a payload, or throws {@link MalformedPayloadException}. */
  public void reset(byte[] payload, int offset, int length) {
    whole.reset(payload, offset, length);
    read(whole);
    whole.expectEnd();
  }

  /** Decodes records that are one part of a larger payload, and moves past them. */
  public void read(ByteSource source) {
    long header = source.readVarint();
    check(header >>> 1 <= Integer.MAX_VALUE, "the records are too long");
    length = (int) (header >>> 1);
    if ((header & 1) == 0) {
      offset = source.take(length);
      bytes = source.bytes();
    } else {
      long stored = source.readVarint();
      expanded.size(0);
      compressor.decompress(source.bytes(), source.take(stored), (int) stored, length, expanded);
      offset = 0;
      bytes = expanded.bytes();
    }
  }

  public byte[] bytes() {
    return bytes;
  }

  public int offset() {
    return offset;
  }

  public int length() {
    return length;
  }
}
