package dev.cistern.client;

import java.util.function.LongPredicate;

/** The engine's way to forget lost output, all at once, so that one retry reruns it all. */
public interface LossHandler {
  /**
   * Runs on the driver, before the reader that met the loss fails. May block.
   *
   * @param isReadable tells, as of each call, whether an attempt's output is whole
   */
  void onLoss(int shuffle, LongPredicate isReadable);
}
