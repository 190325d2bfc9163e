package dev.cistern.worker;

import static dev.cistern.worker.SlotClient.assertFails;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cistern.core.wire.ErrorCode;
import dev.cistern.testkit.fakes.FakeDisk;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

final class DiskTest extends CacheTest {
  @Test
  void aDiskThatFailsIsLeftOutAndTheOtherTakesOver() {
    Host host = new Host();
    host.disks.add(new FakeDisk(8 << 20));
    SlotClient slot = host.start().slot(0).reserve();
    slot.pushAll(1, 100, BATCH);
    world.runFor(ofSeconds(5));
    assertThat(host.disk().segments()).isNotEmpty();

    host.disk().unmount();
    slot.pushAll(101, 300, BATCH);

    slot.assertHolds(300);
    assertThat(slot.report().getAcceptsSlots()).isTrue();
    host.disk().mount();
  }

  @Test
  void theOnlyDiskFailsThenComesBackWithWhatItHeld() {
    Host host = withoutStore();
    SlotClient slot = host.slot(0).reserve();
    slot.pushAll(1, 100, BATCH);
    world.runFor(ofSeconds(1));

    host.disk().unmount();
    world.runFor(ofSeconds(5));

    assertFails(ErrorCode.HARD_SPLIT, () -> slot.push(101, BATCH));
    assertFails(ErrorCode.NO_ROOM, () -> host.slot(1).reserve());
    assertThat(slot.probe(100, false)).as("what memory still holds").isLessThan(MEMORY / BATCH);

    host.disk().mount();
    world.runFor(ofSeconds(5));

    slot.assertHolds(100);
    host.slot(1).reserve().pushAll(1, 100, BATCH);
  }

  @Test
  void aDiskThatAnotherProgramFillsCostsNoAcknowledgedBatch() {
    Host host = withoutStore();
    SlotClient slot = host.slot(0).reserve();
    slot.pushAll(1, 100, BATCH);
    host.disk().fill();

    int taken = pushUntilSplit(slot);

    slot.assertHolds(taken);
    assertThat(journal.text()).doesNotContain("is isolated");
    host.disk().free();
    world.runFor(ofSeconds(5));
    host.slot(1).reserve().pushAll(1, 200, BATCH);
    slot.assertHolds(taken);
  }

  @Test
  void aDiskSmallerThanTheShuffleEvictsRatherThanFills() {
    Host host = new Host();
    host.disks.set(0, new FakeDisk(10 * SEGMENT));
    SlotClient slot = host.start().slot(0).reserve();

    slot.pushAll(1, 400, BATCH);

    slot.assertHolds(400);
    assertThat(journal.text()).doesNotContain("has failed");
  }

  @Test
  void aDiskThatBlocksIsIsolatedAndItsDataIsServedFromMemory() {
    Host host = withoutStore();
    SlotClient slot = host.slot(0).reserve();
    // Two writes hang, and each keeps its batches beside the copy that replaces it.
    host.memoryBound += 2 * SEGMENT;
    host.block();

    int taken = pushUntilSplit(slot);

    slot.assertHolds(taken);
    assertThat(journal.text()).contains("is isolated");
    assertThat(slot.report().getAcceptsSlots()).isFalse();

    host.unblock();
    world.runFor(ofSeconds(10));

    host.slot(1).reserve().pushAll(1, 200, BATCH);
    slot.assertHolds(taken);
  }

  @Test
  void aRestartServesWholeFilesDropsTornOnesAndRefusesPushes() {
    Host host = withoutStore();
    host.slot(0).reserve().pushAll(1, 14, BATCH);
    world.await(host.cache.drain());
    host.crash();
    Path torn = file(host, "_13-14.");
    host.disk().rewrite(torn, bytes -> Arrays.copyOf(bytes, bytes.length - 1));

    SlotClient slot = host.start().slot(0);

    assertThat(host.disk().segments()).hasSize(3).doesNotContain(torn);
    assertThat(slot.probe(14, false)).isEqualTo(12);
    slot.assertHolds(12);
    assertFails(ErrorCode.HARD_SPLIT, () -> slot.reserve().push(13, BATCH));
  }

  @Test
  void aRestartOffloadsWhatIsLeftButNoDamagedFile() {
    Host host = new Host().start();
    store.down = true;
    host.slot(0).reserve().pushAll(1, 12, BATCH);
    world.runFor(ofMinutes(1));
    host.crash();
    host.disk().rewrite(file(host, "_9-12."), this::withFirstBlockDamaged);
    store.down = false;

    SlotClient slot = host.start().slot(0);
    world.runFor(ofSeconds(10));

    assertThat(store.segments()).hasSize(2);
    assertThat(slot.probe(12, false)).isEqualTo(8);
  }

  @Test
  void aDamagedOrMissingFileGivesWayToTheStore() {
    Host host = new Host().start();
    SlotClient slot = host.slot(0).reserve();
    slot.pushAll(1, 200, BATCH);
    world.runFor(ofSeconds(5));
    host.disk().rewrite(file(host, "_101-104."), this::withFirstBlockDamaged);

    assertFails(ErrorCode.CORRUPT, () -> slot.read(200, false));
    assertThat(slot.read(200, true)).hasSize(200);
    slot.assertHolds(200);

    host.disk().wipe();
    slot.assertHolds(200);
    assertThat(slot.report().getAcceptsSlots()).isTrue();
  }

  private Host withoutStore() {
    Host host = new Host();
    host.hasStore = false;
    return host.start();
  }

  private static Path file(Host host, String interval) {
    return host.disk().segments().stream()
        .filter(file -> file.toString().contains(interval))
        .findAny()
        .orElseThrow();
  }
}
