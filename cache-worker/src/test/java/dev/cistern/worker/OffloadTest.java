package dev.cistern.worker;

import static dev.cistern.worker.SlotClient.assertFails;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cistern.core.model.Ranges;
import dev.cistern.core.rpc.WorkerRpcs;
import dev.cistern.core.wire.ErrorCode;
import dev.cistern.core.wire.ReleaseResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

final class OffloadTest extends CacheTest {
  @Test
  void aShuffleLargerThanMemoryAndDiskIsEvictedAndReadBack() {
    Host host = new Host();
    host.cacheBytes = 8 * SEGMENT;
    SlotClient slot = host.start().slot(0).reserve();
    world.afterEachStep(
        () -> assertThat(host.disk().segmentBytes()).isLessThanOrEqualTo(host.cacheBytes));

    slot.pushAll(1, 400, BATCH);

    slot.assertHolds(400);
    assertThat(slot.report().getFetchedFromStoreBytes()).isGreaterThan(300L * BATCH);
  }

  @Test
  void aStoreThatIsDownForTenMinutesDelaysOnlyTheOffload() {
    SlotClient slot = new Host().start().slot(0).reserve();
    store.down = true;
    slot.pushAll(1, 201, BATCH);
    world.runFor(ofMinutes(10));

    slot.assertHolds(201);
    assertThat(slot.probe(201, false)).isEqualTo(201);
    assertThat(slot.push(202, BATCH).getOffloaded()).isZero();

    store.down = false;
    world.runFor(ofSeconds(20));

    assertThat(stored(slot)).isEqualTo(202);
    assertThat(slot.report().getUnoffloadedBytes()).isZero();
    assertThat(slot.push(203, BATCH).getOffloaded()).isEqualTo(202);
  }

  @Test
  void aSmallShuffleThatIsReleasedAtOnceNeverReachesTheStoreOrTheDisk() {
    Host host = new Host().start();
    SlotClient slot = host.slot(0).reserve();
    world.afterEachStep(() -> assertThat(store.segments()).isEmpty());
    world.afterEachStep(() -> assertThat(host.disk().segments()).isEmpty());

    slot.pushAll(1, 2, BATCH);
    slot.commit();
    slot.assertHolds(2);

    assertThat(slot.release()).isTrue();
  }

  @Test
  void anUploadThatLandsAfterItsReleaseIsDeleted() {
    Host host = new Host().start();
    SlotClient slot = host.slot(0).reserve();
    List<String> deleted = new ArrayList<>();
    store.onDelete = deleted::add;
    host.block();
    slot.pushAll(1, 4, BATCH);

    CompletableFuture<ReleaseResponse> release =
        slot.network().call(slot.to(), WorkerRpcs.RELEASE, shuffle);
    world.runFor(ofSeconds(5));
    assertThat(release).isNotDone();
    host.unblock();

    assertThat(slot.await(release).getStoreClean()).isTrue();
    assertThat(deleted).containsExactly(layout.key(slot.id(), Ranges.interval(1, 4)));
    assertThat(store.segments()).isEmpty();
  }

  @Test
  void aReleaseWhileTheStoreIsDownSaysThatObjectsRemain() {
    SlotClient slot = offloaded(8);
    store.down = true;

    assertThat(slot.release()).isFalse();
  }

  @Test
  void aReleaseAfterAnUploadWithNoAnswerSaysThatItsObjectMayStillCome() {
    SlotClient slot = new Host().start().slot(0).reserve();
    store.down = true;
    slot.pushAll(1, 4, BATCH);
    world.runFor(ofSeconds(1));
    store.down = false;

    assertThat(slot.release()).isFalse();
  }

  @Test
  void aSegmentLargerThanUsualEvictsEnoughToReachTheDisk() {
    Host host = new Host();
    host.cacheBytes = 8 * SEGMENT;
    SlotClient slot = host.start().slot(0).reserve();
    slot.pushAll(1, 200, BATCH);
    world.runFor(ofSeconds(60));
    store.down = true;
    slot.push(201, 3 * SEGMENT);

    host.cache.drain();
    world.runFor(ofSeconds(5));
    host.crash();

    host.start();
    store.down = false;
    world.runUntil(ofSeconds(20), "all is offloaded", () -> stored(slot) == 201);
  }

  @Test
  void readersOfAnAdoptedSlotShareTheStoresBytes() {
    SlotClient owner = new Host().start().slot(0).reserve();
    for (int number = 1; number <= 4; number++) {
      owner.await(owner.send(owner.batch(number, 16, KIB)));
    }
    world.runFor(ofSeconds(5));
    SlotClient adopter = new Host().start().slot(0);

    for (int partition = 0; partition < 16; partition++) {
      assertThat(adopter.read(partition, 4, false)).containsExactly(1, 2, 3, 4);
    }

    assertThat(store.reads()).as("one for the index and one for the blocks").isEqualTo(2);
  }

  @Test
  void aStoreThatFailsIsNeverTakenForAnEmptyOne() {
    offloaded(8);
    SlotClient adopter = new Host().start().slot(0);
    store.down = true;

    assertFails(ErrorCode.STORE_FAILED, () -> adopter.read(8, false));
    assertFails(ErrorCode.STORE_FAILED, () -> adopter.probe(8, false));

    store.down = false;
    adopter.assertHolds(8);
  }

  @Test
  void aMissingObjectEndsWhatAProbeFinds() {
    SlotClient owner = offloaded(12);
    SlotClient adopter = new Host().start().slot(0);
    store.lose(layout.key(owner.id(), Ranges.interval(5, 8)));

    assertFails(ErrorCode.MISSING, () -> adopter.read(12, false));
    assertThat(adopter.probe(12, false)).isEqualTo(4);
    assertThat(owner.probe(12, false)).isEqualTo(12);
  }

  @Test
  void aDamagedObjectIsFoundByAVerifyingReadAndNoLongerCounts() {
    SlotClient owner = offloaded(12);
    SlotClient adopter = new Host().start().slot(0);
    store.flipBit(layout.key(owner.id(), Ranges.interval(5, 8)));

    assertFails(ErrorCode.MISSING, () -> adopter.read(12, true));
    assertThat(adopter.probe(12, false)).isEqualTo(4);
  }

  private SlotClient offloaded(int batches) {
    SlotClient slot = new Host().start().slot(0).reserve();
    slot.pushAll(1, batches, BATCH);
    world.runUntil(ofSeconds(20), "all is offloaded", () -> stored(slot) == batches);
    return slot;
  }
}
