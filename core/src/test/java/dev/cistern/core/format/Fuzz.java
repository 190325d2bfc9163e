package dev.cistern.core.format;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Random;

/** Seeded changes to bytes, biased towards the numbers that break parsers. */
public final class Fuzz {
  private static final int[] EDGES = {
    0, 1, -1, 27, 28, 1 << 16, 1 << 21, 1 << 30, Integer.MAX_VALUE, Integer.MIN_VALUE
  };

  private Fuzz() {}

  /** An extreme number, a random one, or a neighbour of the right one. */
  public static int insteadOf(int right, Random random) {
    return switch (random.nextInt(3)) {
      case 0 -> EDGES[random.nextInt(EDGES.length)];
      case 1 -> random.nextInt();
      default -> right + random.nextInt(-32, 33);
    };
  }

  /** Changes one of the four-byte fields that lie side by side from {@code start}. */
  public static void changeField(ByteBuffer bytes, int start, int fields, Random random) {
    int at = start + Integer.BYTES * random.nextInt(fields);
    bytes.putInt(at, insteadOf(bytes.getInt(at), random));
  }

  public static ByteBuffer view(byte[] bytes) {
    return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }
}
