package dev.cistern.client.codec;

import net.jpountz.lz4.LZ4Compressor;
import net.jpountz.lz4.LZ4Exception;
import net.jpountz.lz4.LZ4Factory;
import net.jpountz.lz4.LZ4SafeDecompressor;

/** Raw LZ4 blocks, through the lz4-java that the engine ships. */
public final class Lz4Compressor implements Compressor {
  public static final Compressor INSTANCE = new Lz4Compressor(LZ4Factory.fastestInstance());

  /** One byte of an LZ4 block yields at most this many. */
  private static final long MAX_EXPANSION = 255;

  private final LZ4Compressor compressor;
  private final LZ4SafeDecompressor decompressor;

  private Lz4Compressor(LZ4Factory factory) {
    compressor = factory.fastCompressor();
    // The "fast" decompressor trusts its input in 1.8.0, and is slow pure Java in later releases.
    decompressor = factory.safeDecompressor();
  }

  @Override
  public void compress(byte[] source, int offset, int length, ByteSink target) {
    int limit = compressor.maxCompressedLength(length);
    int start = target.size();
    target.size(
        start + compressor.compress(source, offset, length, target.room(limit), start, limit));
  }

  @Override
  public void decompress(byte[] source, int offset, int length, int rawLength, ByteSink target) {
    MalformedPayloadException.check(rawLength <= length * MAX_EXPANSION, "LZ4 block is too short");
    int start = target.size();
    int produced;
    try {
      produced =
          decompressor.decompress(source, offset, length, target.room(rawLength), start, rawLength);
    } catch (LZ4Exception e) {
      throw new MalformedPayloadException("LZ4 block is damaged", e);
    }
    MalformedPayloadException.check(produced == rawLength, "LZ4 block ends early");
    target.size(start + rawLength);
  }
}
