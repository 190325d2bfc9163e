package dev.cistern.flink.records;

import static dev.cistern.client.codec.MalformedPayloadException.check;

import dev.cistern.client.codec.ByteSink;
import dev.cistern.client.codec.ByteSource;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** Reads what a {@link Packer} wrote. */
final class Unpacker {
  // Far more than a block holds. Equal records take no bytes, so the payload sets no limit.
  private static final int MAX_BYTES = 16 << 20;

  private final ByteSink records = new ByteSink();
  private int[] wordOffsets = {};
  private long[] first = {};
  private long[] masks = {};
  private int[] shifts = {};
  private int[] widths = {};

  /** The records, which are only lent until the next call. */
  ByteBuffer unpack(ByteSource source) {
    long count = source.readVarint();
    long length = source.readVarint();
    check(Words.fit(length) && count > 0 && count <= MAX_BYTES / length, "records are too long");
    return unpack(source, (int) count, (int) length);
  }

  private ByteBuffer unpack(ByteSource source, int count, int length) {
    byte[] target = records.room(count * length);
    System.arraycopy(source.bytes(), source.take(length), target, 0, length);
    int codeBytes = (count - 1) * readWords(source, target, length);
    int at = source.take(codeBytes);
    byte[] codes = source.bytes();
    // The last code is loaded as a whole word too.
    if (codes.length - at - codeBytes < Long.BYTES) {
      codes = Arrays.copyOfRange(codes, at, at + codeBytes + Long.BYTES);
      at = 0;
    }
    int words = Words.count(length);
    for (int record = length; record < count * length; record += length) {
      for (int word = 0; word < words; word++) {
        long difference = (Words.get(codes, at) & masks[word]) << shifts[word];
        Words.set(target, record + wordOffsets[word], first[word] ^ difference);
        at += widths[word];
      }
    }
    return ByteBuffer.wrap(target, 0, count * length);
  }

  /** Returns how many bytes of codes a record has. */
  private int readWords(ByteSource source, byte[] firstRecord, int length) {
    int words = Words.count(length);
    if (first.length < words) {
      wordOffsets = new int[words];
      first = new long[words];
      masks = new long[words];
      shifts = new int[words];
      widths = new int[words];
    }
    int packedLength = 0;
    for (int word = 0; word < words; word++) {
      int span = source.readUnsignedByte();
      int skipped = span >>> 4;
      widths[word] = span & 0xF;
      check(skipped + widths[word] <= Long.BYTES, "a code is wider than its word");
      shifts[word] = skipped * Byte.SIZE;
      masks[word] = Words.mask(widths[word]);
      wordOffsets[word] = Words.offset(word, length);
      first[word] = Words.get(firstRecord, wordOffsets[word]);
      packedLength += widths[word];
    }
    return packedLength;
  }
}
