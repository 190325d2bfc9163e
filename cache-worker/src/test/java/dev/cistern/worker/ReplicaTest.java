package dev.cistern.worker;

import static dev.cistern.worker.SlotClient.assertFails;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cistern.core.wire.ErrorCode;
import dev.cistern.core.wire.PushResponse;
import dev.cistern.core.wire.ReserveRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

final class ReplicaTest extends CacheTest {
  private final Host first = new Host().start();
  private final Host second = new Host().start();
  private final SlotClient replica =
      second.slot(0).reserve(ReserveRequest.newBuilder().setIsReplica(true));
  private final SlotClient primary =
      first.slot(0).reserve(ReserveRequest.newBuilder().setReplica(replica.to()));

  @Test
  void anAcknowledgedBatchIsInBothCopies() {
    store.down = true;
    for (int number = 1; number <= 6; number++) {
      primary.push(number, BATCH);
      replica.assertHolds(number);
    }
    primary.assertHolds(6);
    assertFails(ErrorCode.HARD_SPLIT, () -> replica.push(7, BATCH));
  }

  @Test
  void onlyThePrimaryOffloadsAndTheReplicaThenFreesItsCopy() {
    primary.pushAll(1, 102, BATCH);
    primary.commit();
    world.runFor(ofSeconds(5));

    assertThat(stored(primary)).isEqualTo(102);
    assertThat(replica.report().getOffloadedBytes()).isZero();
    assertThat(replica.report().getMemoryBytes()).isZero();
    assertThat(second.disk().segments()).isEmpty();
    replica.assertHolds(102);
  }

  @Test
  void aReplicaThatTakesOverOffloadsTheRest() {
    primary.pushAll(1, 10, BATCH);
    world.runFor(ofSeconds(1));
    first.crash();
    assertThat(stored(primary)).isEqualTo(8);

    assertThat(replica.probe(10, true)).isEqualTo(10);
    world.runFor(ofSeconds(5));

    assertThat(stored(primary)).isEqualTo(10);
    assertThat(replica.report().getOffloadedBytes()).isLessThan(3L * BATCH);
    new Host().start().slot(0).assertHolds(10);
  }

  @Test
  void aReplicaTakesOverUnaskedOnceItsPrimaryIsSilent() {
    primary.pushAll(1, 10, BATCH);
    primary.commit();
    first.crash();

    world.runUntil(ofSeconds(60), "the tail is offloaded", () -> stored(primary) == 10);
  }

  @Test
  void aLongOutageOfTheStoreIsNoReasonToTakeOver() {
    store.down = true;
    primary.pushAll(1, 10, BATCH);
    world.runFor(ofMinutes(5));
    store.down = false;
    primary.pushAll(11, 12, BATCH);

    world.runUntil(ofSeconds(60), "all is offloaded", () -> stored(primary) == 12);
    assertThat(replica.report().getOffloadedBytes()).isZero();
  }

  @Test
  void aPrimaryThatWasTakenOverAcknowledgesNothingMore() {
    primary.pushAll(1, 2, BATCH);
    replica.probe(2, true);

    assertFails(ErrorCode.HARD_SPLIT, () -> primary.push(3, BATCH));
  }

  @Test
  void aPrimaryThatLosesItsFilesHasTheReplicaOffloadThem() {
    store.down = true;
    primary.pushAll(1, 100, BATCH);
    world.runFor(ofSeconds(1));
    first.disk().wipe();
    store.down = false;

    world.runFor(ofSeconds(20));

    assertThat(stored(primary)).isEqualTo(100);
    assertThat(replica.report().getOffloadedBytes()).isPositive();
  }

  @Test
  void aLostReplicaSplitsTheSlot() {
    primary.pushAll(1, 2, BATCH);
    second.crash();

    assertFails(ErrorCode.HARD_SPLIT, () -> primary.push(3, BATCH));
    assertFails(ErrorCode.HARD_SPLIT, () -> primary.push(3, BATCH));
    primary.assertHolds(3);
  }

  @Test
  void twoFullWorkersThatCopyToEachOtherBothGoOn() {
    SlotClient otherReplica = first.slot(1).reserve(ReserveRequest.newBuilder().setIsReplica(true));
    SlotClient other =
        second.slot(1).reserve(ReserveRequest.newBuilder().setReplica(otherReplica.to()));
    List<CompletableFuture<PushResponse>> pushes = new ArrayList<>();

    for (int number = 1; number <= 200; number++) {
      pushes.add(primary.send(primary.batch(number, BATCH)));
      pushes.add(other.send(other.batch(number, BATCH)));
    }

    pushes.forEach(primary::await);
    primary.assertHolds(200);
    other.assertHolds(200);
  }
}
