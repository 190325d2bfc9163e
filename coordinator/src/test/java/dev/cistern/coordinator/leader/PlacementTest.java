package dev.cistern.coordinator.leader;

import static dev.cistern.coordinator.Messages.application;
import static dev.cistern.coordinator.Messages.beat;
import static dev.cistern.coordinator.Messages.refusal;
import static dev.cistern.coordinator.Messages.registration;
import static dev.cistern.coordinator.Messages.renewal;
import static dev.cistern.coordinator.Messages.slots;
import static dev.cistern.coordinator.Messages.worker;
import static dev.cistern.coordinator.Messages.workerAddress;
import static dev.cistern.core.wire.ErrorCode.INVALID;
import static dev.cistern.core.wire.ErrorCode.NO_ROOM;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cistern.core.wire.Address;
import dev.cistern.core.wire.Allocation;
import dev.cistern.core.wire.ApplicationId;
import dev.cistern.core.wire.WorkerReport;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class PlacementTest {
  private static final ApplicationId APP = application(1);

  private final Term term = new Term(Optional.empty());
  private final Leader leader = term.leader;

  @BeforeEach
  void register() {
    leader.register(registration(APP)).join();
  }

  @Test
  void smallShufflesGoToEachWorkerInTurn() {
    up("", "", "");

    assertThat(Stream.generate(() -> place(1, 1).get(0)).limit(4))
        .containsExactly("1", "2", "3", "1");
  }

  @Test
  void aWideShuffleGetsEachWorkerOnce() {
    up("", "", "");

    assertThat(place(Integer.MAX_VALUE, 1)).containsExactly("1", "2", "3");
    assertThat(place(-1, 2)).containsExactly("1>2", "2>3", "3>1");
  }

  @Test
  void replicasGoToAnotherZoneAndAreSpreadOverIt() {
    up("a", "a", "a", "b", "b", "b");

    assertThat(place(6, 2)).containsExactly("1>4", "2>5", "3>6", "4>1", "5>2", "6>3");
  }

  @Test
  void avoidedWorkersComeLast() {
    up("", "", "");

    assertThat(place(3, 2, workerAddress(2))).containsExactlyInAnyOrder("1>3", "3>1");
    assertThat(place(3, 1, workerAddress(1), workerAddress(2))).containsExactly("3");
    assertThat(place(3, 2, workerAddress(1), workerAddress(2))).singleElement().isIn("3>1", "3>2");
    assertThat(place(3, 1, workerAddress(1), workerAddress(2), workerAddress(3))).hasSize(3);
  }

  @Test
  void aNewLeaderWaitsForASecondWorkerBeforeItSettlesForOneCopy() {
    up("");
    assertThat(place(1, 1)).containsExactly("1");
    refusal(NO_ROOM, () -> leader.allocate(slots(APP, 1, 2)));

    term.run(ofSeconds(3));

    assertThat(place(1, 2)).containsExactly("1");
  }

  @Test
  void fullLeavingAndSilentWorkersGetNothing() {
    up("", "", "", "");
    term.run(Term.WORKER_TIMEOUT);
    assertThat(listed()).hasSize(4);

    leader.heartbeat(beat(worker(1, Term.STORE)));
    leader.heartbeat(beat(worker(2, Term.STORE).setAcceptsSlots(false)));
    leader.heartbeat(beat(worker(3, Term.STORE).setLeaving(true)));
    assertThat(listed()).doesNotContain(workerAddress(3));
    term.run(TermClock.TICK);

    assertThat(place(4, 2)).containsExactly("1");
    assertThat(listed()).containsExactly(workerAddress(1), workerAddress(2));
    assertThat(leader.status().getWorkersList())
        .extracting(WorkerReport::getLeaving)
        .containsExactly(false, false, true);
  }

  @Test
  void saysWhyThereIsNoRoom() {
    Supplier<CompletableFuture<?>> allocate = () -> leader.allocate(slots(APP, 1, 1));
    assertThat(refusal(NO_ROOM, allocate)).contains("leader is new");
    term.run(ofSeconds(3));
    assertThat(refusal(NO_ROOM, allocate)).contains("No worker is alive");
    leader.heartbeat(beat(worker(1, Term.STORE).setAcceptsSlots(false)));
    assertThat(refusal(NO_ROOM, allocate)).contains("full");
  }

  @Test
  void aWorkerWithAnotherStoreIsRefused() {
    leader.heartbeat(beat(worker(1, Term.STORE + "/"))).join();

    assertThat(refusal(INVALID, () -> leader.heartbeat(beat(worker(1, "s3://elsewhere")))))
        .contains("setting store", "s3://elsewhere", Term.STORE);
    assertThat(listed()).isEmpty();
  }

  @Test
  void malformedRequestsAreRefused() {
    up("");
    refusal(INVALID, () -> leader.allocate(slots(APP, 0, 1)));
    refusal(INVALID, () -> leader.allocate(slots(APP, 1, 0)));
    refusal(INVALID, () -> leader.allocate(slots(APP, 1, 3)));
    refusal(INVALID, () -> leader.heartbeat(beat(worker(1, Term.STORE).clearAddress())));
  }

  private void up(String... zones) {
    for (int i = 0; i < zones.length; i++) {
      leader.heartbeat(beat(worker(i + 1, Term.STORE).setZone(zones[i]))).join();
    }
  }

  private List<Address> listed() {
    return leader.renew(renewal(APP)).join().getWorkersList();
  }

  /** Each placement as {@code primary>replica}. The answer must come without a wait or a write. */
  private List<String> place(int count, int copies, Address... avoid) {
    CompletableFuture<Allocation> allocation = leader.allocate(slots(APP, count, copies, avoid));
    assertThat(allocation).isDone();
    assertThat(term.writes).hasSize(1);
    return allocation.join().getPlacementsList().stream()
        .map(
            placement ->
                placement.getWorkersList().stream()
                    .map(address -> address.getHost().replace("worker-", ""))
                    .collect(Collectors.joining(">")))
        .toList();
  }
}
