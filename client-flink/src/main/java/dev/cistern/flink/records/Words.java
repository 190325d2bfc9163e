package dev.cistern.flink.records;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * A record of at least eight bytes as little-endian words. They are counted from its end, where a
 * binary row's fields lie whatever Flink puts before them, so the first may overlap the second.
 */
final class Words {
  static final int MAX_RECORD_BYTES = 2048;
  static final int MAX_COUNT = MAX_RECORD_BYTES / Long.BYTES;

  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private Words() {}

  static boolean fit(long recordLength) {
    return recordLength >= Long.BYTES && recordLength <= MAX_RECORD_BYTES;
  }

  static int count(int recordLength) {
    return (recordLength + Long.BYTES - 1) / Long.BYTES;
  }

  static int offset(int word, int recordLength) {
    return Math.max(0, recordLength - (count(recordLength) - word) * Long.BYTES);
  }

  /** The lowest so many bytes, from none to all eight. */
  static long mask(int bytes) {
    return bytes == Long.BYTES ? -1 : (1L << (bytes * Byte.SIZE)) - 1;
  }

  static long get(byte[] bytes, int offset) {
    return (long) LONGS.get(bytes, offset);
  }

  static void set(byte[] bytes, int offset, long word) {
    LONGS.set(bytes, offset, word);
  }
}
