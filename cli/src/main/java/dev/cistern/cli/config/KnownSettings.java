package dev.cistern.cli.config;

import dev.cistern.console.HttpEndpoint;
import dev.cistern.coordinator.CoordinatorConfig;
import dev.cistern.core.settings.ClusterSettings;
import dev.cistern.core.settings.Setting;
import dev.cistern.core.store.Stores;
import dev.cistern.worker.WorkerConfig;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Every key that a configuration file may hold. All commands accept all, so one file serves. */
public final class KnownSettings {
  public static final Setting<Long> WORKER_HEAP =
      Setting.size(
          "worker.heap",
          "1GiB",
          "64MiB",
          "1TiB",
          "The worker's Java heap, which holds indexes but no shuffle data.");

  private KnownSettings() {}

  public static List<Setting<?>> all() {
    Map<String, Setting<?>> byKey = new LinkedHashMap<>();
    Stream.<List<Setting<?>>>of(
            List.of(ClusterSettings.CLUSTER, ClusterSettings.SECRET, ClusterSettings.COORDINATORS),
            Stores.settings(),
            CoordinatorConfig.SETTINGS,
            WorkerConfig.SETTINGS,
            List.of(WORKER_HEAP, HttpEndpoint.COORDINATOR.port(), HttpEndpoint.WORKER.port()))
        .flatMap(List::stream)
        .forEach(setting -> byKey.putIfAbsent(setting.key(), setting));
    return List.copyOf(byKey.values());
  }
}
