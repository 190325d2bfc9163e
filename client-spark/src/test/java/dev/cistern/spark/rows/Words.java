package dev.cistern.spark.rows;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.LongSupplier;

/** Makes rows that need not be valid, from columns that sit on the edges of every coding. */
final class Words {
  private static final long[] EDGES = {
    0,
    1,
    -1,
    Long.MIN_VALUE,
    Long.MAX_VALUE,
    Integer.MIN_VALUE,
    Integer.MAX_VALUE,
    0x8000_0000L,
    0xFFFF_FFFFL,
    1L << 32,
    1L << 56,
    0x7FF0_0000_0000_0000L,
    0x7FF0_0000_0000_0001L,
    0xFFF8_0000_0000_0000L
  };

  private Words() {}

  static List<byte[]> rows(Random random, int numFields) {
    int count = 1 + random.nextInt(new int[] {3, 20, 70, 600}[random.nextInt(4)]);
    int fixedWords = RowFormat.fixedWords(numFields);
    List<LongSupplier> columns = new ArrayList<>();
    for (int i = 0; i < fixedWords; i++) {
      columns.add(withOutliers(random, column(random, fixedWords * Long.BYTES)));
    }
    int lengths = random.nextInt(8);
    List<byte[]> rows = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      byte[] fixed = Blocks.row(columns.stream().mapToLong(LongSupplier::getAsLong).toArray());
      int tail =
          switch (lengths) {
            case 0, 1 -> 8 * random.nextInt(9);
            case 2, 3 -> random.nextInt(70);
            case 4 -> random.nextInt(30) == 0 ? -random.nextInt(fixed.length + 1) : 0;
            default -> 0;
          };
      byte[] row = Arrays.copyOf(fixed, fixed.length + tail);
      for (int j = fixed.length; j < row.length; j++) {
        row[j] = (byte) random.nextInt(lengths % 2 == 0 ? 256 : 2);
      }
      rows.add(row);
    }
    return rows;
  }

  private static LongSupplier column(Random random, int fixedBytes) {
    long base = random.nextBoolean() ? edge(random) : random.nextLong() >> random.nextInt(64);
    int unused = random.nextInt(64);
    int shift = random.nextBoolean() ? 0 : random.nextInt(64);
    double power = Math.pow(10, random.nextInt(9));
    long[] few = random.longs(1 + random.nextInt(200)).map(word -> word >>> unused).toArray();
    return switch (random.nextInt(10)) {
      case 0 -> () -> base;
      case 1 -> () -> edge(random);
      case 2 -> () -> random.nextLong() >>> unused << shift;
      case 3 -> () -> base + (random.nextLong() >>> unused << shift);
      case 4 -> () -> base + (random.nextLong() >> unused << shift);
      case 5 -> () -> Integer.toUnsignedLong(random.nextInt() >> unused << shift);
      case 6 -> () -> Double.doubleToRawLongBits((double) (random.nextLong() >> unused) / power);
      case 7 -> () -> few[random.nextInt(few.length)];
      case 8 -> () -> (long) (fixedBytes + random.nextInt(16)) << 32 | random.nextInt(16);
      default -> () -> random.nextInt(1 << (unused % 31));
    };
  }

  private static LongSupplier withOutliers(Random random, LongSupplier column) {
    int oneIn = 1 << random.nextInt(9);
    return switch (random.nextInt(4)) {
      case 0 -> () -> random.nextInt(oneIn) == 0 ? 0 : column.getAsLong();
      case 1 -> () -> random.nextInt(4 * oneIn) == 0 ? edge(random) : column.getAsLong();
      default -> column;
    };
  }

  private static long edge(Random random) {
    return EDGES[random.nextInt(EDGES.length)];
  }
}
