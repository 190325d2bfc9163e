package dev.cistern.client.write;

import dev.cistern.core.format.Batch;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** Where an attempt's batches go, in the background. No call blocks. */
interface Destination {
  /** Takes over a batch for the assignment's slot of this index. */
  void send(int range, Batch batch);

  /** Completes when at most so much memory is held, or fails for good if a batch cannot be sent. */
  CompletableFuture<Void> drainTo(long bytes);

  /** The last acknowledged position in each slot that was used. */
  Map<Long, Long> lastPositions();

  /** Frees what is unsent. The engine will never name this attempt as a winner. */
  void abort();
}
