package dev.cistern.client.codec;

/**
 * Pulls scattered records into the CPU's cache. A loop that does nothing but load has many misses
 * in flight at once, where one that also works on each record waits for them in turn.
 */
public final class Prefetcher {
  private static final int CACHE_LINE = 64;

  /** Keeps the compiler from removing the loads. */
  @SuppressWarnings("unused")
  private int loaded;

  /** Loads the start and the end of each record. The hardware follows longer ones by itself. */
  public void load(byte[] arena, int[] offsets, int[] lengths, int from, int to) {
    int sum = 0;
    for (int i = from; i < to; i++) {
      int first = offsets[i];
      int last = first + lengths[i] - 1;
      if (last >= first) {
        sum += arena[first] + arena[last];
        if (last - first >= 2 * CACHE_LINE) {
          sum += arena[first + CACHE_LINE] + arena[first + 2 * CACHE_LINE];
        }
      }
    }
    loaded = sum;
  }
}
