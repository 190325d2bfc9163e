package dev.cistern.coordinator;

import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.cistern.core.rpc.CoordinatorRpcs;
import dev.cistern.core.settings.Settings;
import dev.cistern.core.transport.Credential;
import dev.cistern.core.transport.NettyNetwork;
import dev.cistern.core.transport.Tls;
import dev.cistern.core.wire.Empty;
import dev.cistern.testkit.Certificates;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.apache.curator.test.InstanceSpec;
import org.apache.curator.test.TestingServer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class ZooKeeperTlsTest {
  @Test
  void aCoordinatorLeadsThroughASecurePortThatItTrusts(@TempDir Path folder) throws Exception {
    Map<String, String> tls = Certificates.forLoopback(folder.resolve("tls"));
    Path keyAndCertificate =
        Files.writeString(
            folder.resolve("zookeeper.pem"),
            Files.readString(Path.of(tls.get("tls.key")))
                + Files.readString(Path.of(tls.get("tls.certificate"))));
    String port = Integer.toString(InstanceSpec.getRandomPort());
    // ZooKeeper turns these into system properties.
    Map<String, String> secure =
        Map.of(
            "secureClientPort", port,
            "secureClientPortAddress", "127.0.0.1",
            "serverCnxnFactory", "org.apache.zookeeper.server.NettyServerCnxnFactory",
            "ssl.keyStore.location", keyAndCertificate.toString(),
            "ssl.clientAuth", "none");
    Settings settings =
        Settings.of(
                Cluster.pairs(
                    "zookeeper",
                    "127.0.0.1:" + port,
                    "tls.zookeeper",
                    "true",
                    "secret",
                    "hush",
                    "store",
                    "none",
                    "coordinator.port",
                    "0"))
            .orElse(tls);
    try (TestingServer zookeeper = LoopbackZooKeeper.start(folder, secure);
        Coordinator coordinator = Coordinator.start(settings);
        NettyNetwork network = new NettyNetwork(Credential.server("hush"), Tls.client(settings))) {
      await()
          .atMost(Duration.ofMinutes(1))
          .ignoreExceptions()
          .until(
              () ->
                  network
                          .call(
                              coordinator.address(),
                              CoordinatorRpcs.STATUS,
                              Empty.getDefaultInstance())
                          .join()
                          .getEpoch()
                      > 0);

      String stranger = Certificates.forLoopback(folder.resolve("other")).get("tls.trust");
      assertThatThrownBy(
              () ->
                  Coordinator.start(
                          Settings.of(Map.of("tls.trust", stranger)).orElse(settings.asMap()))
                      .close())
          .hasMessageContaining("tls.zookeeper");
    } finally {
      secure.keySet().forEach(key -> System.clearProperty("zookeeper." + key));
    }
  }
}
