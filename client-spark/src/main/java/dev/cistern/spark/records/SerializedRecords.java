package dev.cistern.spark.records;

import dev.cistern.client.codec.BlockEncoder;
import dev.cistern.client.codec.Compressor;
import dev.cistern.client.codec.OpaqueDecoder;
import dev.cistern.client.codec.OpaqueEncoder;
import dev.cistern.client.write.AttemptWriter;

/** The formats whose blocks are a serializer's bytes, joined and compressed. */
abstract class SerializedRecords implements RecordFormat {
  private final Compressor compressor;

  SerializedRecords(Compressor compressor) {
    this.compressor = compressor;
  }

  @Override
  public final BlockEncoder encoder() {
    return new OpaqueEncoder(compressor);
  }

  static void append(AttemptWriter writer, int partition, byte[] record, int length) {
    int at = writer.reserve(partition, length);
    System.arraycopy(record, 0, writer.arena(), at, length);
  }

  /** A source that is given each block's bytes after decompression. */
  abstract class ExpandingSource implements Source {
    private final OpaqueDecoder decoder = new OpaqueDecoder(compressor);

    @Override
    public final void reset(byte[] payload, int offset, int length) {
      decoder.reset(payload, offset, length);
      start(decoder.bytes(), decoder.offset(), decoder.length());
    }

    abstract void start(byte[] bytes, int offset, int length);
  }
}
