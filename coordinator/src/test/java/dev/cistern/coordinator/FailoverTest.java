package dev.cistern.coordinator;

import static dev.cistern.coordinator.Messages.application;
import static dev.cistern.coordinator.Messages.beat;
import static dev.cistern.coordinator.Messages.refusal;
import static dev.cistern.coordinator.Messages.registration;
import static dev.cistern.coordinator.Messages.renewal;
import static dev.cistern.coordinator.Messages.slots;
import static dev.cistern.coordinator.Messages.worker;
import static dev.cistern.core.rpc.CoordinatorRpcs.ALLOCATE;
import static dev.cistern.core.rpc.CoordinatorRpcs.END;
import static dev.cistern.core.rpc.CoordinatorRpcs.HEARTBEAT;
import static dev.cistern.core.rpc.CoordinatorRpcs.REGISTER;
import static dev.cistern.core.rpc.CoordinatorRpcs.RENEW;
import static dev.cistern.core.rpc.CoordinatorRpcs.STATUS;
import static dev.cistern.core.wire.ErrorCode.NOT_LEADER;
import static dev.cistern.core.wire.ErrorCode.NO_ROOM;
import static dev.cistern.core.wire.ErrorCode.RELEASED;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.cistern.core.model.CisternException;
import dev.cistern.core.rpc.LeaderClient;
import dev.cistern.core.wire.Address;
import dev.cistern.core.wire.ApplicationId;
import dev.cistern.core.wire.ClusterStatus;
import dev.cistern.core.wire.Empty;
import dev.cistern.core.wire.ErrorCode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

class FailoverTest {
  private static final Logger LOG = LoggerFactory.getLogger(FailoverTest.class);
  private static final ApplicationId APP = application(1);
  private static final ApplicationId OTHER = application(2);
  private static final Empty NOTHING = Empty.getDefaultInstance();

  @TempDir private Path folder;
  private Cluster cluster;

  @BeforeEach
  void startZooKeeper() throws Exception {
    cluster = new Cluster(folder);
  }

  @AfterEach
  void stop() throws IOException {
    cluster.close();
  }

  @Test
  void aSuccessorKeepsLeasesAndResumesSweeps() throws IOException {
    Coordinator first = cluster.startLeader();
    Coordinator second = cluster.start();
    refusal(NOT_LEADER, () -> cluster.call(second, REGISTER, registration(APP)));
    refusal(NOT_LEADER, () -> cluster.call(second, HEARTBEAT, beat(worker(1, cluster.store()))));
    Path kept = cluster.segment("cistern", APP);
    Path early = cluster.segment("cistern", OTHER);
    cluster.call(first, REGISTER, registration(APP)).join();
    cluster.call(first, REGISTER, registration(OTHER)).join();
    cluster.call(first, END, OTHER).join();
    await().until(() -> Files.notExists(early.getParent().getParent().getParent()));
    Path late = cluster.segment("cistern", OTHER);

    ClusterStatus status = takeOver("a clean stop", first::close, second);

    assertThat(status.getEpoch()).isEqualTo(2);
    assertThat(status.getLeader()).isEqualTo(second.address());
    assertThat(status.getApplicationsList()).containsExactly(APP);
    refusal(NO_ROOM, () -> cluster.call(second, ALLOCATE, slots(APP, 1, 1)));
    refusal(RELEASED, () -> cluster.call(second, REGISTER, registration(OTHER)));
    await().until(() -> Files.notExists(late));
    assertThat(kept).exists();
  }

  @Test
  void aKilledLeaderIsReplaced() throws IOException {
    try (CoordinatorProcess first = CoordinatorProcess.start(cluster.settings())) {
      cluster.awaitLeading(first.address());
      Coordinator second = cluster.start();
      LeaderClient client =
          new LeaderClient(cluster.network(), List.of(second.address(), first.address()));
      assertThat(client.call(REGISTER, registration(APP)).join().getEpoch()).isEqualTo(1);

      takeOver("a SIGKILL", first::close, second);

      assertThat(client.call(RENEW, renewal(APP)).join().getEpoch()).isEqualTo(2);
    }
  }

  @Test
  void aPausedLeaderWakesHarmlessAndCanLeadAgain() throws Exception {
    try (CoordinatorProcess first =
        CoordinatorProcess.start(cluster.settings("coordinator.lease", "4s"))) {
      Address old = first.address();
      cluster.awaitLeading(old);
      Coordinator second = cluster.start();
      Path segment = cluster.segment("cistern", APP);
      cluster.network().call(old, REGISTER, registration(APP)).join();

      first.signal("STOP");
      cluster.awaitLeading(second.address());
      cluster.call(second, REGISTER, registration(OTHER)).join();
      // These wait in its socket, and race with the news that it has been deposed.
      List<CompletableFuture<?>> waiting =
          List.of(
              cluster.network().call(old, END, APP),
              cluster.network().call(old, RENEW, renewal(OTHER)),
              cluster.network().call(old, HEARTBEAT, beat(worker(1, cluster.store()), OTHER)));
      first.signal("CONT");

      for (CompletableFuture<?> call : waiting) {
        // A connection that has been silent for long enough is given up instead.
        assertThat(
                call.handle(
                        (answer, error) -> error == null ? null : CisternException.of(error).code())
                    .join())
            .isIn(NOT_LEADER, ErrorCode.UNREACHABLE);
      }
      second.close();
      ClusterStatus status = cluster.awaitLeading(old);
      assertThat(status.getEpoch()).isEqualTo(3);
      assertThat(status.getApplicationsList()).containsExactlyInAnyOrder(APP, OTHER);
      assertThat(segment).exists();
    }
  }

  @Test
  void nothingExpiresWhileZooKeeperIsDown() throws Exception {
    Coordinator leader = cluster.startLeader("coordinator.lease", "2s");
    Path segment = cluster.segment("cistern", APP);
    cluster.call(leader, REGISTER, registration(APP)).join();

    cluster.zookeeper().stop();
    await()
        .until(
            () ->
                cluster
                    .call(leader, STATUS, NOTHING)
                    .handle((status, error) -> error != null)
                    .join());
    refusal(NOT_LEADER, () -> cluster.call(leader, RENEW, renewal(APP)));
    await().during(ofSeconds(3)).until(() -> Files.exists(segment));
    cluster.zookeeper().restart();

    assertThat(cluster.awaitLeading(leader.address()).getEpoch()).isGreaterThan(1);
    cluster.call(leader, RENEW, renewal(APP)).join();
    assertThat(segment).exists();
  }

  private ClusterStatus takeOver(String cause, Runnable loss, Coordinator successor) {
    long start = System.nanoTime();
    loss.run();
    ClusterStatus status = cluster.awaitLeading(successor.address());
    LOG.info("A new leader served {} ms after {}", (System.nanoTime() - start) / 1_000_000, cause);
    return status;
  }
}
