package dev.cistern.client;

/**
 * Hears of an application's shuffles. Name the class, which needs a public constructor with no
 * parameters, in the {@code listeners} setting. Calls come in order on one thread of the driver;
 * what they throw is logged, and affects no job.
 */
public interface ShuffleListener {
  /** The shuffle's first producer has started. */
  default void shuffleRegistered(int shuffle, int producers, int partitions) {}

  /** All of the attempt's output is readable. */
  default void attemptCommitted(int shuffle, int producer, long attempt) {}

  /** The attempt gave up. One whose process was killed is not heard from. */
  default void attemptAborted(int shuffle, int producer, long attempt) {}

  /** A consumer has read partitions from {@code start} up to, but not including, {@code end}. */
  default void readFinished(int shuffle, int start, int end, long bytes) {}

  default void shuffleReleased(int shuffle) {}
}
