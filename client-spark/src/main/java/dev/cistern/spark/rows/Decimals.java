package dev.cistern.spark.rows;

/** Doubles such as 19.99 fill their mantissa, but are small integers divided by a power of ten. */
final class Decimals {
  static final int MAX_SCALE = 6;
  static final int NO_SCALE = -1;

  private static final double[] POWERS = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6};

  /** Adding this rounds a small double to an integer, which lands in the low bits. */
  private static final double ROUNDER = 0x1.8p52;

  private static final long ROUNDER_BITS = Double.doubleToRawLongBits(ROUNDER);

  /** Larger integers gain too little, and at 53 bits every double is one. */
  private static final long MAX_DIGITS = 1L << 44;

  private Decimals() {}

  /** Fills in the digits and returns their scale, if that gives back every word bit for bit. */
  static int toDigits(long[] words, int count, long[] digits) {
    int scale = 0;
    for (int i = 0; i < count; i++) {
      double power = POWERS[scale];
      long candidate =
          Double.doubleToRawLongBits(Double.longBitsToDouble(words[i]) * power + ROUNDER)
              - ROUNDER_BITS;
      if (candidate < -MAX_DIGITS || candidate > MAX_DIGITS) {
        return NO_SCALE;
      }
      digits[i] = candidate;
      if (toWord(candidate, power) != words[i]) {
        if (++scale > MAX_SCALE) {
          return NO_SCALE;
        }
        i = -1;
      }
    }
    return scale;
  }

  static void toWords(long[] digits, int count, int scale, long[] target, int start, int stride) {
    double power = POWERS[scale];
    for (int i = 0; i < count; i++) {
      target[start + i * stride] = toWord(digits[i], power);
    }
  }

  private static long toWord(long digits, double power) {
    return Double.doubleToRawLongBits((double) digits / power);
  }
}
