package dev.cistern.worker;

import static dev.cistern.worker.SlotClient.assertFails;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cistern.core.wire.ErrorCode;
import dev.cistern.core.wire.PushResponse;
import io.netty.buffer.ByteBuf;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

final class PushTest extends CacheTest {
  @Test
  void aRepeatedBatchGetsTheSamePositionAndTakesNoMemory() {
    SlotClient slot = new Host().start().slot(0).reserve();
    slot.pushAll(1, 2, BATCH);
    long memory = slot.report().getMemoryBytes();

    slot.pushAll(1, 2, BATCH);

    assertThat(slot.report().getMemoryBytes()).isEqualTo(memory);
    slot.pushAll(3, 3, BATCH);
    slot.assertHolds(3);
  }

  @Test
  void aDamagedOrOversizedBatchIsRefusedAndTheSlotGoesOn() {
    SlotClient slot = new Host().start().slot(0).reserve();
    ByteBuf damaged = slot.batch(1, BATCH);
    damaged.setByte(100, damaged.getByte(100) ^ 1);

    assertFails(ErrorCode.CORRUPT, () -> slot.await(slot.send(damaged)));
    assertFails(ErrorCode.INVALID, () -> slot.push(1, (int) MEMORY));

    slot.pushAll(1, 1, BATCH);
    slot.assertHolds(1);
  }

  @Test
  void aSlotSplitsAtItsSizeAndKeepsWhatItAcknowledged() {
    Host host = new Host();
    host.splitBytes = 10 * BATCH;
    SlotClient slot = host.start().slot(0).reserve();

    assertThat(pushUntilSplit(slot)).isEqualTo(10);

    slot.reserve();
    assertFails(ErrorCode.HARD_SPLIT, () -> slot.push(11, BATCH));
    slot.assertHolds(10);
    assertFails(ErrorCode.MISSING, () -> slot.read(11, false));
  }

  @Test
  void aBurstOfFourTimesTheMemoryWaitsItsTurnAndLosesNothing() {
    SlotClient slot = new Host().start().slot(0).reserve();

    List<CompletableFuture<PushResponse>> pushes =
        IntStream.rangeClosed(1, 256).mapToObj(n -> slot.send(slot.batch(n, BATCH))).toList();

    pushes.forEach(slot::await);
    slot.assertHolds(256);
  }

  @Test
  void theLargestBatchesPassWhileManySlotsHaveTails() {
    Host host = new Host().start();
    for (int number = 1; number <= 100; number++) {
      host.slot(number).reserve().pushAll(1, 1, BATCH);
    }
    SlotClient slot = host.slot(0).reserve();

    slot.pushAll(1, 4, (int) MEMORY / 2 - KIB);

    slot.assertHolds(4);
    host.slot(100).assertHolds(1);
  }

  @Test
  void aFullWorkerPushesBackThenSplitsThenRecovers() {
    Host host = new Host();
    host.cacheBytes = 8 * SEGMENT;
    SlotClient slot = host.start().slot(0).reserve();
    store.down = true;

    int taken = pushUntilSplit(slot);

    assertThat(world.since(0)).as("the wait before the split").isGreaterThan(ofSeconds(10));
    assertThat((long) taken * BATCH).isBetween(MEMORY, MEMORY + host.cacheBytes);
    assertThat(slot.report().getAcceptsSlots()).isFalse();
    assertFails(ErrorCode.NO_ROOM, () -> host.slot(1).reserve());
    slot.assertHolds(taken);

    store.down = false;
    world.runFor(ofSeconds(20));

    assertThat(stored(slot)).isEqualTo(taken);
    host.slot(1).reserve().pushAll(1, 3 * taken, BATCH);
    slot.assertHolds(taken);
  }

  @Test
  void aDrainOffloadsTheTailAtOnceAndRefusesMore() {
    Host host = new Host().start();
    SlotClient slot = host.slot(0).reserve();
    slot.pushAll(1, 6, BATCH);

    world.runUntil(ofSeconds(1), "it has drained", host.cache.drain()::isDone);

    assertThat(stored(slot)).isEqualTo(6);
    assertFails(ErrorCode.HARD_SPLIT, () -> slot.push(7, BATCH));
    assertFails(ErrorCode.NO_ROOM, () -> host.slot(1).reserve());
    slot.assertHolds(6);
  }
}
