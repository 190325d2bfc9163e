package dev.cistern.coordinator;

import static dev.cistern.core.rpc.CoordinatorRpcs.STATUS;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.awaitility.Awaitility.await;

import com.google.protobuf.MessageLite;
import dev.cistern.core.model.Ids;
import dev.cistern.core.rpc.Network;
import dev.cistern.core.rpc.Rpc;
import dev.cistern.core.settings.Settings;
import dev.cistern.core.transport.Credential;
import dev.cistern.core.transport.NettyNetwork;
import dev.cistern.core.wire.Address;
import dev.cistern.core.wire.ApplicationId;
import dev.cistern.core.wire.ClusterStatus;
import dev.cistern.core.wire.Empty;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.apache.curator.test.TestingServer;

/** A real ZooKeeper, a folder store, and the coordinators that a test starts on them. */
final class Cluster implements AutoCloseable {
  static final String SECRET = "correct horse battery staple";
  static final Credential SERVER = Credential.server(SECRET);

  private final Path storeFolder;
  private final TestingServer zookeeper;
  private final NettyNetwork network = new NettyNetwork(SERVER);
  private final List<Coordinator> started = new ArrayList<>();

  Cluster(Path folder) throws Exception {
    storeFolder = folder.resolve("store");
    zookeeper = LoopbackZooKeeper.start(folder);
  }

  TestingServer zookeeper() {
    return zookeeper;
  }

  String store() {
    return storeFolder.toUri().toString().replaceAll("/$", "");
  }

  /** Working settings, changed by pairs of keys and values. */
  Settings settings(String... changes) {
    Map<String, String> values = new HashMap<>();
    values.put("zookeeper", zookeeper.getConnectString());
    values.put("secret", SECRET);
    values.put("store", store());
    values.put("coordinator.port", "0");
    values.putAll(pairs(changes));
    return Settings.of(values);
  }

  static Map<String, String> pairs(String... keysAndValues) {
    Map<String, String> values = new HashMap<>();
    for (int i = 0; i < keysAndValues.length; i += 2) {
      values.put(keysAndValues[i], keysAndValues[i + 1]);
    }
    return values;
  }

  Network network() {
    return network;
  }

  Coordinator start(String... changes) throws IOException {
    Coordinator coordinator = Coordinator.start(settings(changes));
    started.add(coordinator);
    return coordinator;
  }

  Coordinator startLeader(String... changes) throws IOException {
    Coordinator coordinator = start(changes);
    awaitLeading(coordinator.address());
    return coordinator;
  }

  ClusterStatus awaitLeading(Address coordinator) {
    return await()
        .pollInterval(ofMillis(20))
        .atMost(ofSeconds(60))
        .ignoreExceptions()
        .until(
            () -> network.call(coordinator, STATUS, Empty.getDefaultInstance()).join(),
            Objects::nonNull);
  }

  <Q extends MessageLite, R extends MessageLite> CompletableFuture<R> call(
      Coordinator to, Rpc<Q, R> rpc, Q request) {
    return network.call(to.address(), rpc, request);
  }

  /** Puts a file where a segment of the application would be. */
  Path segment(String cluster, ApplicationId application) throws IOException {
    Path slot = storeFolder.resolve(cluster).resolve(Ids.text(application)).resolve("0-0/1");
    return Files.writeString(Files.createDirectories(slot).resolve("1-1"), "rows");
  }

  @Override
  public void close() throws IOException {
    network.close();
    started.forEach(Coordinator::close);
    zookeeper.close();
  }
}
