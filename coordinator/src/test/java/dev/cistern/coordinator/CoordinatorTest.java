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
import static dev.cistern.core.wire.ErrorCode.RELEASED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.cistern.core.wire.ApplicationId;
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
}
