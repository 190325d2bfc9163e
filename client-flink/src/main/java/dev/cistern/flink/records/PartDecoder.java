package dev.cistern.flink.records;

import dev.cistern.client.codec.ByteSource;
import dev.cistern.client.codec.Compressor;
import dev.cistern.client.codec.MalformedPayloadException;
import dev.cistern.client.codec.OpaqueDecoder;
import java.nio.ByteBuffer;

/** Reads what a {@link PartEncoder} wrote, or throws {@link MalformedPayloadException}. */
public final class PartDecoder {
  private final ByteSource source = new ByteSource();
  private final OpaqueDecoder opaque;
  private final Unpacker unpacker = new Unpacker();
  private ByteBuffer content = ByteBuffer.allocate(0);

  public PartDecoder(Compressor compressor) {
    opaque = new OpaqueDecoder(compressor);
  }

  public void reset(byte[] payload, int offset, int length) {
    source.reset(payload, offset, length);
  }

  public boolean hasNext() {
    return source.hasMore();
  }

  public Part next() {
    Part part = Part.of((byte) source.readUnsignedByte());
    if (part == Part.PACKED) {
      content = unpacker.unpack(source);
    } else {
      opaque.read(source);
      content = ByteBuffer.wrap(opaque.bytes(), opaque.offset(), opaque.length());
    }
    return part;
  }

  /** The last part's content, which is only lent until the next call to {@link #next}. */
  public ByteBuffer content() {
    return content;
  }
}
