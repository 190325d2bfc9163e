package dev.cistern.coordinator;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cistern.coordinator.leader.Policy;
import dev.cistern.core.settings.Settings;
import dev.cistern.core.wire.StoreLocation;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

class CoordinatorConfigTest {
  private static final Settings REQUIRED =
      Settings.of(Map.of("zookeeper", "zk-1,zk-2:2182/apps", "store", "none", "secret", "hush"));

  @Test
  void defaultsToLoopbackAndAFiveMinuteLease() {
    StoreLocation store =
        StoreLocation.newBuilder().setCluster("cistern").putSettings("store", "none").build();

    assertThat(CoordinatorConfig.read(REQUIRED))
        .isEqualTo(
            new CoordinatorConfig(
                "zk-1,zk-2:2182/apps",
                "127.0.0.1",
                "127.0.0.1",
                9470,
                new Policy(ofMinutes(5), ofSeconds(10), store)));
  }

  @Test
  void readsEveryKeyThatItLists() {
    Settings settings =
        REQUIRED.orElse(
            Map.of(
                "coordinator.host",
                "0.0.0.0",
                "coordinator.advertised-host",
                "one.example",
                "coordinator.port",
                "7",
                "coordinator.lease",
                "1h",
                "coordinator.worker-timeout",
                "3s",
                "cluster",
                "east"));
    settings.check(CoordinatorConfig.SETTINGS);
    StoreLocation store =
        StoreLocation.newBuilder().setCluster("east").putSettings("store", "none").build();

    assertThat(CoordinatorConfig.read(settings))
        .isEqualTo(
            new CoordinatorConfig(
                "zk-1,zk-2:2182/apps",
                "0.0.0.0",
                "one.example",
                7,
                new Policy(Duration.ofHours(1), ofSeconds(3), store)));
  }
}
