package dev.cistern.worker;

import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.cistern.core.memory.BufferPool;
import dev.cistern.core.model.Ids;
import dev.cistern.core.rpc.CoordinatorRpcs;
import dev.cistern.core.rpc.Router;
import dev.cistern.core.settings.SettingException;
import dev.cistern.core.settings.Settings;
import dev.cistern.core.transport.Admission;
import dev.cistern.core.transport.Credential;
import dev.cistern.core.transport.NettyNetwork;
import dev.cistern.core.transport.NettyServer;
import dev.cistern.core.wire.HeartbeatResponse;
import dev.cistern.core.wire.ShuffleKey;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A worker with real sockets, threads and files. Its coordinator only answers heartbeats. */
final class WorkerTest {
  private static final String HOST = InetAddress.getLoopbackAddress().getHostAddress();
  private static final String SECRET = "a secret that is long enough";
  private static final ShuffleKey SHUFFLE = Ids.shuffle(Ids.newApplication(new Random(1)), 1, 1);

  @TempDir private Path folder;
  private final BufferPool pool = new BufferPool(0);
  private final Credential credential = Credential.server(SECRET);
  private final NettyNetwork network = new NettyNetwork(credential, pool, 1, ofMinutes(1));
  private NettyServer coordinator;

  @BeforeEach
  void startCoordinator() throws IOException {
    HeartbeatResponse orders = HeartbeatResponse.newBuilder().setBeatEveryMillis(1_000).build();
    Router router =
        new Router()
            .on(CoordinatorRpcs.HEARTBEAT, beat -> CompletableFuture.completedFuture(orders));
    coordinator = NettyServer.bind(HOST, 0, 1);
    coordinator.serve(credential, router, Admission.NO_BODIES);
  }

  @AfterEach
  void stop() {
    network.close();
    coordinator.close();
  }

  @Test
  void aRecordOf200MegabytesPassesThroughAndOutlivesARestart() throws IOException {
    try (Worker worker = start("400MiB")) {
      SlotClient slot = slot(worker, 0).reserve();
      slot.pushAll(1, 1, 200_000_000);
      slot.assertHolds(1);
    }
    try (Worker worker = start("16MiB")) {
      slot(worker, 0).assertHolds(1);
    }
  }

  @Test
  void threadsThatPushAndReadAtOnceLeaveNoBufferAndNoFile() throws IOException {
    try (Worker worker = start("16MiB")) {
      List<CompletableFuture<Void>> threads = new ArrayList<>();
      for (int number = 0; number < 8; number++) {
        SlotClient slot = slot(worker, number);
        threads.add(
            CompletableFuture.runAsync(() -> pushAndRead(slot), task -> new Thread(task).start()));
      }
      threads.forEach(CompletableFuture::join);
      SlotClient slot = slot(worker, 0);
      assertThat(slot.report().getDiskBytes()).isGreaterThan(32 << 20);

      slot.release();

      await().atMost(ofMinutes(1)).until(() -> slot.report().getDiskBytes() == 0);
      await().atMost(ofMinutes(1)).until(() -> slot.report().getMemoryBytes() == 0);
      assertThat(folder).isDirectoryNotContaining("glob:**.segment");
    }
  }

  @Test
  void aFolderServesOneWorkerAtATime() throws IOException {
    try (Worker worker = start("16MiB")) {
      assertThatThrownBy(() -> start("16MiB"))
          .isInstanceOf(SettingException.class)
          .hasMessageContaining("in use by another worker");
      slot(worker, 0).reserve().pushAll(1, 1, 100);
    }
  }

  private static void pushAndRead(SlotClient slot) {
    slot.reserve();
    for (int last = 10; last <= 30; last += 10) {
      slot.pushAll(last - 9, last, 256 << 10);
      slot.assertHolds(last);
    }
  }

  private SlotClient slot(Worker worker, long number) {
    return new SlotClient(
        network, pool, CompletableFuture::join, worker.address(), Ids.slot(SHUFFLE, number));
  }

  private Worker start(String memory) throws IOException {
    return Worker.start(
        Settings.of(
            Map.of(
                "coordinators",
                HOST + ":" + coordinator.port(),
                "secret",
                SECRET,
                "store",
                "none",
                "worker.host",
                HOST,
                "worker.port",
                "0",
                "worker.dirs",
                folder.toString(),
                "worker.disk-reserve",
                "0B",
                "worker.memory",
                memory)));
  }
}
