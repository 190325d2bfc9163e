package dev.cistern.coordinator.leader;

import static dev.cistern.coordinator.Messages.application;
import static dev.cistern.coordinator.Messages.beat;
import static dev.cistern.coordinator.Messages.refusal;
import static dev.cistern.coordinator.Messages.registration;
import static dev.cistern.coordinator.Messages.renewal;
import static dev.cistern.coordinator.Messages.slots;
import static dev.cistern.coordinator.Messages.worker;
import static dev.cistern.coordinator.Messages.workerAddress;
import static dev.cistern.core.wire.ErrorCode.NOT_LEADER;
import static dev.cistern.core.wire.ErrorCode.RELEASED;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cistern.core.model.CisternException;
import dev.cistern.core.model.Ids;
import dev.cistern.core.settings.Settings;
import dev.cistern.core.store.Stores;
import dev.cistern.core.wire.ApplicationId;
import dev.cistern.core.wire.ShuffleKey;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LeasesTest {
  private static final ApplicationId APP = application(1);
  private static final ApplicationId OTHER = application(2);
  private static final ShuffleKey SHUFFLE = Ids.shuffle(APP, 1, 1);

  @TempDir private Path folder;
  private Path root;
  private Term term;
  private Leader leader;

  @BeforeEach
  void register() throws IOException {
    root = Files.createDirectory(folder.resolve("store"));
    term = new Term(Stores.open(Settings.of(Map.of("store", root.toUri().toString()))));
    leader = term.leader;
    leader.register(registration(APP)).join();
  }

  @Test
  void aLeaseLastsExactlyAsLongAsItIsRenewed() throws IOException {
    Path segment = put(SHUFFLE);
    for (int i = 0; i < 3; i++) {
      term.run(Term.LEASE);
      leader.renew(renewal(APP)).join();
    }
    leader.register(registration(APP)).join();
    assertThat(term.writes).containsExactly("register nightly");
    assertThat(segment).exists();

    term.run(Term.LEASE.plus(TermClock.TICK));

    assertThat(segment).doesNotExist();
    refusal(RELEASED, () -> leader.renew(renewal(APP)));
    refusal(RELEASED, () -> leader.allocate(slots(APP, 1, 1)));
  }

  @Test
  void aPauseOfTheLeaderExpiresNothing() {
    leader.heartbeat(beat(worker(1, Term.STORE))).join();

    term.pause(Duration.ofDays(1));
    term.run(ofSeconds(5));

    assertThat(leader.renew(renewal(APP)).join().getWorkersList())
        .containsExactly(workerAddress(1));
  }

  @Test
  void nothingIsDeletedOrCalledEndedUntilTheLedgerAgrees() throws IOException {
    Path segment = put(SHUFFLE);
    term.answer = new CompletableFuture<>();
    term.run(Term.LEASE.multipliedBy(2));
    List<CompletableFuture<?>> calls =
        List.of(
            leader.renew(renewal(APP)),
            leader.end(APP),
            leader.heartbeat(beat(worker(1, Term.STORE), APP)),
            leader.renew(renewal(OTHER)),
            leader.end(OTHER),
            leader.heartbeat(beat(worker(1, Term.STORE), OTHER)),
            leader.register(registration(application(3))));
    assertThat(calls).noneMatch(CompletableFuture::isDone);

    term.answer.completeExceptionally(new CisternException(NOT_LEADER, "deposed"));
    term.run(Term.LEASE.multipliedBy(2));

    calls.forEach(call -> refusal(NOT_LEADER, () -> call));
    assertThat(segment).exists();
  }

  @Test
  void latePutsAreSweptBeforeTheTombstoneGoes() throws IOException {
    leader.end(APP).join();
    for (Duration pause : Sweeper.PAUSES) {
      refusal(RELEASED, () -> leader.register(registration(APP)));
      assertThat(term.writes).endsWith("end");
      Path late = put(SHUFFLE);
      term.run(pause);
      assertThat(late).doesNotExist();
    }
    assertThat(term.writes).containsExactly("register nightly", "end", "forget");
    refusal(RELEASED, () -> leader.renew(renewal(APP)));
  }

  @Test
  void theTombstoneOutlastsAnOutageOfTheStore() throws IOException {
    Path segment = put(SHUFFLE);
    Path unmounted = Files.move(root, folder.resolve("unmounted"));
    leader.end(APP).join();
    term.run(Duration.ofHours(1));
    assertThat(term.writes).endsWith("end");

    Files.move(unmounted, root);
    term.run(ofMinutes(10));

    assertThat(segment).doesNotExist();
    assertThat(term.writes).endsWith("forget");
  }

  @Test
  void aTermThatHasEndedDeletesNothing() throws IOException {
    leader.register(registration(OTHER)).join();
    leader.end(APP).join();
    Path late = put(SHUFFLE);

    leader.stop();
    term.run(Duration.ofHours(1));

    assertThat(late).exists();
    assertThat(term.writes).containsExactly("register nightly", "register nightly", "end");
  }

  @Test
  void aReleasedShuffleIsSweptAndRepeatedToItsWorkersForAWhile() throws IOException {
    Path released = put(SHUFFLE);
    Path laterIncarnation = put(Ids.shuffle(APP, 1, 10));

    leader.renew(renewal(APP, SHUFFLE)).join();

    assertThat(released).doesNotExist();
    assertThat(releasedFor()).isEmpty();
    put(SHUFFLE);
    term.run(ReleasedShuffles.KEPT_FOR);
    assertThat(released).doesNotExist();
    assertThat(releasedFor(APP)).containsExactly(SHUFFLE);
    leader.renew(renewal(APP)).join();
    term.run(ofSeconds(1));
    assertThat(releasedFor(APP)).isEmpty();
    assertThat(laterIncarnation).exists();
  }

  @Test
  void onlyTheLatestReleasesAreRepeated() {
    ShuffleKey[] shuffles =
        IntStream.rangeClosed(0, ReleasedShuffles.LIMIT_PER_APPLICATION)
            .mapToObj(id -> Ids.shuffle(APP, id, 0))
            .toArray(ShuffleKey[]::new);

    leader.renew(renewal(APP, shuffles)).join();

    assertThat(releasedFor(APP)).isEqualTo(List.of(shuffles).subList(1, shuffles.length));
  }

  @Test
  void namesAreCutAndKeptOnOneLine() {
    leader
        .register(registration(OTHER).toBuilder().setName("a\nb" + "🌊".repeat(300)).build())
        .join();

    assertThat(term.writes).endsWith("register a b" + "🌊".repeat(253));
  }

  private List<ShuffleKey> releasedFor(ApplicationId... held) {
    return leader.heartbeat(beat(worker(1, Term.STORE), held)).join().getReleasedList();
  }

  private Path put(ShuffleKey shuffle) throws IOException {
    return Files.createFile(
        Files.createDirectories(root.resolve("east/" + Ids.text(shuffle))).resolve("1-1"));
  }
}
