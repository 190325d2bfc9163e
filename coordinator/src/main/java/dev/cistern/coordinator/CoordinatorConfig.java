package dev.cistern.coordinator;

import dev.cistern.coordinator.leader.Policy;
import dev.cistern.coordinator.rules.DynamicSettings;
import dev.cistern.core.server.Endpoint;
import dev.cistern.core.settings.ClusterSettings;
import dev.cistern.core.settings.Setting;
import dev.cistern.core.settings.Settings;
import dev.cistern.core.store.Stores;
import dev.cistern.core.transport.Tls;
import dev.cistern.core.wire.StoreLocation;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.zookeeper.client.ConnectStringParser;

/** A coordinator's settings. The secret stays out, so that printing them reveals nothing. */
public record CoordinatorConfig(
    String zookeeper, String host, String advertisedHost, int port, Policy policy) {
  public static final Setting<String> ZOOKEEPER =
      Setting.text(
              "zookeeper", null, "The host:port of each ZooKeeper server, separated by commas.")
          .map(CoordinatorConfig::connectString);
  public static final Endpoint ENDPOINT =
      Endpoint.of("coordinator", ClusterSettings.COORDINATOR_PORT);
  public static final Setting<String> HOST = ENDPOINT.host();
  public static final Setting<String> ADVERTISED_HOST = ENDPOINT.advertisedHost();
  public static final Setting<Integer> PORT = ENDPOINT.port();
  public static final Setting<Duration> LEASE =
      Setting.duration(
          "coordinator.lease",
          "5m",
          "1s",
          "How long an application may be silent before its shuffles are deleted.");
  public static final Setting<Duration> WORKER_TIMEOUT =
      Setting.duration(
          "coordinator.worker-timeout",
          "10s",
          "1s",
          "How long a worker may be silent before it gets no more slots.");

  public static final Setting<Boolean> ZOOKEEPER_TLS =
      Setting.flag(
          "tls.zookeeper",
          false,
          "Whether ZooKeeper is reached over TLS, and checked by tls.trust.");

  /** Every key that a coordinator reads. */
  public static final List<Setting<?>> SETTINGS =
      Stream.of(
              List.<Setting<?>>of(
                  ZOOKEEPER,
                  HOST,
                  ADVERTISED_HOST,
                  PORT,
                  LEASE,
                  WORKER_TIMEOUT,
                  ClusterSettings.CLUSTER,
                  ClusterSettings.SECRET),
              Tls.SETTINGS,
              List.<Setting<?>>of(ZOOKEEPER_TLS),
              DynamicSettings.ALL,
              Stores.settings())
          .flatMap(List::stream)
          .toList();

  static CoordinatorConfig read(Settings settings) {
    String host = settings.get(HOST);
    StoreLocation store =
        StoreLocation.newBuilder()
            .setCluster(settings.get(ClusterSettings.CLUSTER))
            .putAllSettings(Stores.shareable(settings))
            .build();
    return new CoordinatorConfig(
        settings.get(ZOOKEEPER),
        host,
        ENDPOINT.reachableName(settings),
        settings.get(PORT),
        new Policy(
            settings.get(LEASE),
            settings.get(WORKER_TIMEOUT),
            store,
            DynamicSettings.among(settings)));
  }

  /** The file of authorities that ZooKeeper's certificates are checked by, if it has any. */
  public static Optional<String> zookeeperTrust(Settings settings) {
    return settings.get(ZOOKEEPER_TLS) ? Optional.of(settings.get(Tls.TRUST)) : Optional.empty();
  }

  private static String connectString(String text) {
    try {
      if (!new ConnectStringParser(text).getServerAddresses().isEmpty()) {
        return text;
      }
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException("expected host:port,host:port and an optional /path", e);
    }
    throw new IllegalArgumentException("expected at least one host:port");
  }
}
