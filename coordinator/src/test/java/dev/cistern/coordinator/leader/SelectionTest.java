package dev.cistern.coordinator.leader;

import static dev.cistern.coordinator.Messages.application;
import static dev.cistern.coordinator.Messages.refusal;
import static dev.cistern.coordinator.Messages.registration;
import static dev.cistern.coordinator.Messages.renewal;
import static dev.cistern.coordinator.Messages.slots;
import static dev.cistern.coordinator.Messages.workerAddress;
import static dev.cistern.core.wire.ErrorCode.INVALID;
import static dev.cistern.core.wire.ErrorCode.NO_ROOM;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cistern.core.wire.ApplicationId;
import dev.cistern.core.wire.Lease;
import dev.cistern.core.wire.TagChange;
import dev.cistern.core.wire.WorkerRule.Mode;
import dev.cistern.core.wire.WorkerStatus;
import dev.cistern.core.wire.WorkerStatus.State;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

final class SelectionTest extends Rig {
  private static final ApplicationId PICKY = application(2);

  SelectionTest() {
    hear(report(1).addTags("env=prod").addTags("ssd"));
    hear(report(2).addTags("env=prod"));
    hear(report(3).addTags("env=test").addTags("ssd"));
  }

  @Test
  void primariesAndReplicasStayOnTheSelectedWorkers() {
    start("ssd");
    assertThat(place(PICKY, 3, 2)).containsExactly(1, 3, 3, 1);
    assertThat(leader.renew(renewal(PICKY)).join().getBarredList())
        .containsExactly(workerAddress(2));
  }

  @Test
  void anApplicationCannotWidenItsTenantsChoice() {
    start("ssd");
    set("default", "", "placement.tags", "env:prod");
    assertThat(place(APP, 3, 1)).containsExactly(1, 2);
    assertThat(place(PICKY, 3, 2)).containsExactly(1);
  }

  @Test
  void noMatchIsAnErrorUntilAWorkerIsTagged() {
    start("gpu");
    assertThat(refusal(INVALID, () -> leader.allocate(slots(PICKY, 1, 1))))
        .isEqualTo("No worker matches the tags 'gpu'");

    admin(admin -> admin.tag(tags(2).addAdd("gpu").build()));
    assertThat(place(PICKY, 3, 1)).containsExactly(2);
    admin(admin -> admin.tag(tags(2).addRemove("gpu").build()));
    refusal(INVALID, () -> leader.allocate(slots(PICKY, 1, 1)));
  }

  @Test
  void aJobWaitsForItsOnlyWorkerToRestart() {
    start("env:test");
    term.run(ofSeconds(30));
    hear(report(1));
    assertThat(refusal(NO_ROOM, () -> leader.allocate(slots(PICKY, 1, 1)))).contains("env:test");
  }

  @Test
  void mistakesAreRefused() {
    assertThat(refusal(INVALID, () -> start("env:{a"))).contains("position 7");
    assertThat(
            refusal(
                INVALID, () -> leader.administer(admin -> admin.tag(tags(9).addAdd("a").build()))))
        .contains("no worker");
    refusal(INVALID, () -> leader.administer(admin -> admin.tag(tags(1).addAdd("a b").build())));
    assertThat(
            refusal(
                INVALID,
                () -> leader.administer(admin -> admin.tag(tags(1).addRemove("ssd").build()))))
        .contains("worker.tags");
    assertThat(refusal(INVALID, () -> leader.administer(admin -> admin.release(PICKY))))
        .contains("no application");
  }

  @Test
  void excludedAndDrainingWorkersGetNothingUntilIncluded() {
    admin(admin -> admin.setMode(workerAddress(1), Mode.EXCLUDED));
    admin(admin -> admin.setMode(workerAddress(2), Mode.DRAIN));
    assertThat(place(APP, 3, 2)).containsExactly(3);
    assertThat(leader.renew(renewal(APP)).join().getBarredList()).hasSize(2);
    assertThat(hear(report(1)).getDrain()).isFalse();

    assertThat(hear(report(2)).getDrain()).isTrue();
    assertThat(status(2).getState()).as("before it has closed its slots").isEqualTo(State.DRAINING);
    hear(report(2).setDraining(true).setUnoffloadedBytes(1));
    assertThat(status(2).getState()).isEqualTo(State.DRAINING);
    hear(report(2).setDraining(true));
    assertThat(status(2).getState()).isEqualTo(State.DRAINED);

    admin(admin -> admin.setMode(workerAddress(2), Mode.INCLUDED));
    assertThat(place(APP, 3, 1)).containsExactlyInAnyOrder(2, 3);
    term.run(ofSeconds(30));
    assertThat(leader.status().getWorkerStatusesList())
        .extracting(WorkerStatus::getState)
        .containsExactly(State.ABSENT);
  }

  @Test
  void changesWaitForTheLedgerAndDoNotOverwriteEachOther() {
    term.answer = new CompletableFuture<>();
    leader.administer(admin -> admin.setMode(workerAddress(1), Mode.EXCLUDED));
    leader.administer(admin -> admin.setMode(workerAddress(2), Mode.EXCLUDED));
    assertThat(place(APP, 3, 1)).hasSize(3);

    term.answer.complete(null);
    assertThat(place(APP, 3, 1)).containsExactly(3);
  }

  private CompletableFuture<Lease> start(String tags) {
    return leader.register(registration(PICKY).toBuilder().setTags(tags).build());
  }

  private static TagChange.Builder tags(int number) {
    return TagChange.newBuilder().setWorker(workerAddress(number));
  }
}
