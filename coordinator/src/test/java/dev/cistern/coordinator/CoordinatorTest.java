package dev.cistern.coordinator;

import static dev.cistern.coordinator.Messages.application;
import static dev.cistern.coordinator.Messages.beat;
import static dev.cistern.coordinator.Messages.refusal;
import static dev.cistern.coordinator.Messages.registration;
import static dev.cistern.coordinator.Messages.renewal;
import static dev.cistern.coordinator.Messages.slots;
import static dev.cistern.coordinator.Messages.worker;
import static dev.cistern.coordinator.Messages.workerAddress;
import static dev.cistern.core.rpc.CoordinatorRpcs.ALLOCATE;
import static dev.cistern.core.rpc.CoordinatorRpcs.END;
import static dev.cistern.core.rpc.CoordinatorRpcs.HEARTBEAT;
import static dev.cistern.core.rpc.CoordinatorRpcs.REGISTER;
import static dev.cistern.core.rpc.CoordinatorRpcs.RENEW;
import static dev.cistern.core.rpc.CoordinatorRpcs.STATUS;
import static dev.cistern.core.wire.ErrorCode.DENIED;
import static dev.cistern.core.wire.ErrorCode.RELEASED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.cistern.core.model.Ids;
import dev.cistern.core.rpc.Principal;
import dev.cistern.core.settings.SettingException;
import dev.cistern.core.transport.NettyNetwork;
import dev.cistern.core.wire.Address;
import dev.cistern.core.wire.ApplicationId;
import dev.cistern.core.wire.Empty;
import dev.cistern.core.wire.Lease;
import dev.cistern.core.wire.Placement;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CoordinatorTest {
  private static final ApplicationId APP = application(1);
  private static final ApplicationId OTHER = application(2);

  private Cluster cluster;

  @BeforeEach
  void startZooKeeper(@TempDir Path folder) throws Exception {
    cluster = new Cluster(folder);
  }

  @AfterEach
  void stop() throws IOException {
    cluster.close();
  }

  @Test
  void servesAnApplicationFromStartToEnd() throws IOException {
    Coordinator leader =
        cluster.startLeader("s3.access-key", "id", "s3.secret-key", "key", "s3.region", "eu");
    cluster.call(leader, HEARTBEAT, beat(worker(1, cluster.store()))).join();

    Lease lease = cluster.call(leader, REGISTER, registration(APP)).join();
    assertThat(lease.getEpoch()).isEqualTo(1);
    assertThat(lease.getRenewEveryMillis()).isEqualTo(2_000);
    assertThat(lease.getWorkersList()).containsExactly(workerAddress(1));
    assertThat(lease.getStore().getCluster()).isEqualTo("cistern");
    assertThat(lease.getStore().getSettingsMap())
        .isEqualTo(Map.of("store", cluster.store(), "s3.region", "eu"));
    assertThat(cluster.call(leader, RENEW, renewal(APP)).join()).isEqualTo(lease);
    assertThat(cluster.call(leader, ALLOCATE, slots(APP, 4, 1)).join().getPlacementsList())
        .containsExactly(Placement.newBuilder().addWorkers(workerAddress(1)).build());

    Path segment = cluster.segment("cistern", APP);
    cluster.call(leader, END, APP).join();
    await().until(() -> Files.notExists(segment));
    refusal(RELEASED, () -> cluster.call(leader, REGISTER, registration(APP)));
    assertThat(
            cluster
                .call(leader, HEARTBEAT, beat(worker(1, cluster.store()), APP, OTHER))
                .join()
                .getEndedList())
        .containsExactly(APP, OTHER);
  }

  @Test
  void deletesWhatAnExpiredLeaseHeldAndNothingElse() throws IOException {
    Coordinator leader = cluster.startLeader("coordinator.lease", "1s");
    Path expiring = cluster.segment("cistern", APP);
    Path unknown = cluster.segment("cistern", OTHER);
    cluster.call(leader, REGISTER, registration(APP)).join();
    cluster.call(leader, END, OTHER).join();

    await().until(() -> Files.notExists(expiring));

    assertThat(refusal(RELEASED, () -> cluster.call(leader, RENEW, renewal(APP))))
        .contains("coordinator.lease");
    assertThat(unknown).exists();
  }

  @Test
  void clustersShareAStoreAndZooKeeperWithoutTouchingEachOther() throws IOException {
    Coordinator east = cluster.startLeader("cluster", "east");
    Coordinator east2 = cluster.startLeader("cluster", "east2");
    Path ending = cluster.segment("east", APP);
    Path namesake = cluster.segment("east2", APP);
    cluster.call(east, REGISTER, registration(APP)).join();
    cluster.call(east2, REGISTER, registration(APP)).join();

    cluster.call(east, END, APP).join();
    await().until(() -> Files.notExists(ending));

    assertThat(namesake).exists();
    assertThat(cluster.call(east2, RENEW, renewal(APP)).join().getStore().getCluster())
        .isEqualTo("east2");
  }

  @Test
  void anApplicationReachesOnlyItsOwnLease() throws IOException {
    Coordinator leader = cluster.startLeader();
    Address at = leader.address();
    cluster.call(leader, REGISTER, registration(OTHER)).join();
    Path others = cluster.segment("cistern", OTHER);

    try (NettyNetwork app =
        new NettyNetwork(Cluster.SERVER.derive(new Principal.Application(APP)).orElseThrow())) {
      app.call(at, REGISTER, registration(APP)).join();
      refusal(DENIED, () -> app.call(at, REGISTER, registration(OTHER)));
      refusal(DENIED, () -> app.call(at, RENEW, renewal(OTHER)));
      refusal(DENIED, () -> app.call(at, RENEW, renewal(APP, Ids.shuffle(OTHER, 0, 0))));
      refusal(DENIED, () -> app.call(at, ALLOCATE, slots(OTHER, 1, 1)));
      refusal(DENIED, () -> app.call(at, END, OTHER));
      refusal(DENIED, () -> app.call(at, HEARTBEAT, beat(worker(1, cluster.store()))));
      refusal(DENIED, () -> app.call(at, STATUS, Empty.getDefaultInstance()));

      Path own = cluster.segment("cistern", APP);
      app.call(at, RENEW, renewal(APP, Ids.shuffle(APP, 0, 0))).join();
      await().until(() -> Files.notExists(own));
    }
    assertThat(others).exists();
    assertThat(cluster.awaitLeading(at).getApplicationsList()).containsExactly(OTHER, APP);
  }

  @Test
  void runsWithoutAStore() throws IOException {
    Coordinator leader = cluster.startLeader("store", "none");
    cluster.call(leader, HEARTBEAT, beat(worker(1, "none"))).join();
    assertThat(cluster.call(leader, REGISTER, registration(APP)).join().getWorkersCount())
        .isEqualTo(1);
    cluster.call(leader, END, APP).join();
    refusal(RELEASED, () -> cluster.call(leader, RENEW, renewal(APP)));
  }

  @Test
  void namesTheSettingThatKeepsItFromStarting(@TempDir Path folder) throws IOException {
    String taken = Integer.toString(cluster.start().address().getPort());
    String file = Files.createFile(folder.resolve("plain-file")).toUri().toString();

    assertRefused("coordinator.port", taken);
    assertRefused("store", file);
    assertRefused("secret", "");
    assertRefused("secret", "not the secret of the running cluster");
    assertRefused("zookeeper", "");
    assertRefused("zookeeper", "127.0.0.1:port");
    assertRefused("zookeeper", cluster.zookeeper().getConnectString() + "/absent");
    cluster.zookeeper().stop();
    assertRefused("zookeeper", cluster.zookeeper().getConnectString());
  }

  private void assertRefused(String key, String value) {
    assertThatThrownBy(() -> cluster.start(key, value))
        .isInstanceOf(SettingException.class)
        .message()
        .containsPattern("(^|[ (])" + key + "[ .,:)]");
  }
}
