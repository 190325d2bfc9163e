package dev.cistern.simulation;

import dev.cistern.core.format.BatchBuilder;
import dev.cistern.core.memory.BufferPool;
import dev.cistern.testkit.fakes.World;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

/** What each attempt writes. Attempts of one producer differ, so a loser's block is noticed. */
record Script(long seed, int producers, int partitions, int flushes, int largestPayload) {
  static Script draw(World world) {
    return new Script(
        world.random().nextLong(),
        world.between(1, 12),
        world.between(1, 6),
        world.between(1, 5),
        world.oneOf(List.of(40, 1_000, 1_000, 4_000, 60_000)));
  }

  /** No batch takes more of a worker's memory than this. */
  long largestBatch() {
    return BufferPool.footprint(partitions * BatchBuilder.sizeFor(largestPayload));
  }

  /** The payload for a partition in one flush; empty if there is no block. */
  byte[] payload(long attempt, int partition, int flush) {
    SplittableRandom random = new SplittableRandom(seed + attempt * 1009 + partition * 31L + flush);
    if (random.nextInt(4) == 0) {
      return new byte[0];
    }
    byte[] payload = new byte[random.nextInt(16, largestPayload)];
    ByteBuffer rest = ByteBuffer.wrap(payload).putLong(attempt).putInt(partition).putInt(flush);
    Arrays.fill(payload, rest.position(), payload.length, (byte) random.nextInt());
    return payload;
  }
}
