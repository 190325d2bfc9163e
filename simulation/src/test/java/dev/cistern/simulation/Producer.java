package dev.cistern.simulation;

import dev.cistern.client.write.Attempt;
import dev.cistern.testkit.fakes.World;
import java.util.concurrent.CompletableFuture;

/** A map task: writes its script through a real attempt, at an uneven pace. */
record Producer(World world, Script script, Attempt attempt) {
  CompletableFuture<?> run() {
    return attempt
        .begun()
        .thenCompose(begun -> flush(0))
        .whenComplete((ended, e) -> attempt.close());
  }

  private CompletableFuture<Void> flush(int number) {
    if (number == script.flushes()) {
      return attempt.end().thenRun(() -> {});
    }
    if (world.chance(0.01)) {
      throw new TaskKilled();
    }
    for (int partition = 0; partition < script.partitions(); partition++) {
      byte[] payload = script.payload(attempt.spec().attempt(), partition, number);
      if (payload.length > 0) {
        attempt.add(partition, payload, payload.length, world.between(0, 4 * payload.length));
      }
    }
    return attempt
        .flush(world.chance(0.5) ? 0 : 1 << 20)
        .thenCompose(sent -> world.after(world.upTo(100)))
        .thenCompose(computed -> flush(number + 1));
  }

  static final class TaskKilled extends RuntimeException {}
}
