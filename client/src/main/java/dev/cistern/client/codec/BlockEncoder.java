package dev.cistern.client.codec;

/** Turns some records of one partition into the payload of one block. Used by one thread. */
public interface BlockEncoder {
  /**
   * Appends a payload that can be decoded alone, and keeps the records' order.
   *
   * <p>Record {@code i}, for {@code from <= i < to}, is the {@code lengths[i]} bytes of {@code
   * arena} at {@code offsets[i]}. There is at least one. The arrays are only lent.
   */
  void encode(byte[] arena, int[] offsets, int[] lengths, int from, int to, ByteSink payload);
}
