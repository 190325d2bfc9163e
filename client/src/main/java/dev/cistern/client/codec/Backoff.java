package dev.cistern.client.codec;

/**
 * Spaces out attempts at an encoding that has not been paying. After a miss it lets a multiple of
 * the attempt's bytes go by, and the multiple doubles with each miss in a row. It counts bytes, not
 * blocks, so that misses on small blocks cannot keep a large one from being tried.
 */
public final class Backoff {
  private final int firstMultiple;
  private final int lastMultiple;
  private int multiple;
  private long bytesToSkip;

  public Backoff(int firstMultiple, int lastMultiple) {
    this.firstMultiple = firstMultiple;
    this.lastMultiple = lastMultiple;
    this.multiple = firstMultiple;
  }

  /** Whether an encoded size is small enough to be worth decoding: an eighth must be saved. */
  public static boolean pays(long encodedBytes, long rawBytes) {
    return encodedBytes * 8 <= rawBytes * 7;
  }

  /** Whether to try these bytes. If so, {@link #report} the outcome. */
  public boolean isDue(int bytes) {
    if (bytes > bytesToSkip) {
      return true;
    }
    bytesToSkip -= bytes;
    return false;
  }

  public void report(int bytes, boolean paid) {
    bytesToSkip = paid ? 0 : (long) bytes * multiple;
    multiple = paid ? firstMultiple : Math.min(2 * multiple, lastMultiple);
  }
}
