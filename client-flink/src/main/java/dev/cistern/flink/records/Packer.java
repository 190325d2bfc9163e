package dev.cistern.flink.records;

import dev.cistern.client.codec.ByteSink;
import dev.cistern.client.codec.Varints;

/**
 * Stores records of one length as the first, and the bytes in which the others can differ from it.
 * It needs no schema, and on rows of numbers it is faster and smaller than LZ4.
 */
final class Packer {
  private final int[] wordOffsets = new int[Words.MAX_COUNT];
  private final long[] first = new long[Words.MAX_COUNT];
  private final long[] differing = new long[Words.MAX_COUNT];
  private final int[] shifts = new int[Words.MAX_COUNT];
  private final int[] widths = new int[Words.MAX_COUNT];

  /** Appends a part and returns true, unless more than half of a record's bytes vary. */
  boolean pack(byte[] arena, int[] offsets, int from, int to, int length, ByteSink payload) {
    int words = Words.count(length);
    findDifferences(arena, offsets, from, to, length);
    int packedLength = 0;
    for (int word = 0; word < words; word++) {
      long bits = differing[word];
      int skipped = bits == 0 ? 0 : Long.numberOfTrailingZeros(bits) / Byte.SIZE;
      shifts[word] = skipped * Byte.SIZE;
      widths[word] = Long.BYTES - Long.numberOfLeadingZeros(bits) / Byte.SIZE - skipped;
      packedLength += widths[word];
    }
    if (packedLength > length / 2) {
      return false;
    }
    payload.write(Part.PACKED.tag);
    Varints.append(to - from, payload);
    Varints.append(length, payload);
    payload.write(arena, offsets[from], length);
    int varying = 0;
    for (int word = 0; word < words; word++) {
      payload.write((shifts[word] / Byte.SIZE) << 4 | widths[word]);
      if (widths[word] > 0) {
        wordOffsets[varying] = wordOffsets[word];
        first[varying] = first[word];
        shifts[varying] = shifts[word];
        widths[varying++] = widths[word];
      }
    }
    byte[] target = payload.room((to - from) * packedLength + Long.BYTES);
    payload.size(writeCodes(arena, offsets, from + 1, to, varying, target, payload.size()));
    return true;
  }

  private void findDifferences(byte[] arena, int[] offsets, int from, int to, int length) {
    int words = Words.count(length);
    for (int word = 0; word < words; word++) {
      wordOffsets[word] = Words.offset(word, length);
      first[word] = Words.get(arena, offsets[from] + wordOffsets[word]);
      differing[word] = 0;
    }
    for (int i = from + 1; i < to; i++) {
      int record = offsets[i];
      for (int word = 0; word < words; word++) {
        differing[word] |= Words.get(arena, record + wordOffsets[word]) ^ first[word];
      }
    }
    // The rest of the first word belongs to the second.
    differing[0] &= Words.mask(length - (words - 1) * Long.BYTES);
  }

  /** Each store is a whole word, of which the next overwrites what is not needed. */
  private int writeCodes(
      byte[] arena, int[] offsets, int from, int to, int words, byte[] target, int start) {
    int at = start;
    for (int i = from; i < to; i++) {
      int record = offsets[i];
      for (int word = 0; word < words; word++) {
        long difference = Words.get(arena, record + wordOffsets[word]) ^ first[word];
        Words.set(target, at, difference >>> shifts[word]);
        at += widths[word];
      }
    }
    return at;
  }
}
