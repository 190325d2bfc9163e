package dev.cistern.spark.records;

import dev.cistern.client.codec.ByteSink;
import dev.cistern.client.codec.Compressor;
import dev.cistern.client.codec.MalformedPayloadException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import org.apache.spark.io.CompressionCodec;

/** Any of Spark's codecs, or a user's own, with one stream for each block. */
record CodecCompressor(CompressionCodec codec) implements Compressor {
  @Override
  public void compress(byte[] source, int offset, int length, ByteSink target) {
    try (OutputStream stream = codec.compressedOutputStream(target)) {
      stream.write(source, offset, length);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void decompress(byte[] source, int offset, int length, int rawLength, ByteSink target) {
    int start = target.size();
    try (InputStream stream =
        codec.compressedInputStream(new ByteArrayInputStream(source, offset, length))) {
      MalformedPayloadException.check(
          stream.readNBytes(target.room(rawLength), start, rawLength) == rawLength
              && stream.read() < 0,
          "it expands to another length than it states");
    } catch (IOException e) {
      throw new MalformedPayloadException("it cannot be decompressed", e);
    }
    target.size(start + rawLength);
  }
}
