package dev.cistern.cli.doctor;

import dev.cistern.cli.admin.ClusterClient;
import dev.cistern.console.view.ClusterView;
import dev.cistern.console.view.Survey.Overview;
import dev.cistern.console.view.WorkerView;
import dev.cistern.coordinator.CoordinatorConfig;
import dev.cistern.coordinator.zookeeper.Ensemble;
import dev.cistern.core.model.Addresses;
import dev.cistern.core.model.CisternException;
import dev.cistern.core.rpc.CoordinatorRpcs;
import dev.cistern.core.settings.ClusterSettings;
import dev.cistern.core.settings.Settings;
import dev.cistern.core.transport.Credential;
import dev.cistern.core.wire.Address;
import dev.cistern.core.wire.Empty;
import dev.cistern.core.wire.ErrorCode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionException;

/** Tries ZooKeeper, each coordinator, and each worker that the leader lists. */
final class ServerChecks {
  private ServerChecks() {}

  static void zooKeeper(Settings settings, Checkup checkup) {
    if (settings.find(CoordinatorConfig.ZOOKEEPER).isEmpty()) {
      checkup.skip("zookeeper", "zookeeper is not set, which only a coordinator needs.");
      return;
    }
    checkup.run(
        "zookeeper",
        "Check that a majority of its servers is up.",
        () -> {
          String servers = settings.get(CoordinatorConfig.ZOOKEEPER);
          Credential credential = Credential.server(settings.get(ClusterSettings.SECRET));
          Ensemble.connect(
                  servers,
                  settings.get(ClusterSettings.CLUSTER),
                  credential,
                  CoordinatorConfig.zookeeperTrust(settings))
              .close();
          return servers;
        });
  }

  static void cluster(Settings settings, Checkup checkup) {
    List<Address> coordinators = settings.find(ClusterSettings.COORDINATORS).orElse(List.of());
    if (coordinators.isEmpty() || settings.find(ClusterSettings.SECRET).isEmpty()) {
      checkup.skip("coordinators", "They need the settings coordinators and secret.");
      return;
    }
    try (ClusterClient cluster = new ClusterClient(settings)) {
      boolean any = false;
      for (Address address : coordinators) {
        any |=
            checkup.run(
                "coordinator " + Addresses.text(address),
                "Start it, or correct coordinators. To be reached from other machines it needs"
                    + " coordinator.host, and every machine needs the same secret.",
                () -> role(cluster, address));
      }
      if (any) {
        checkup.run(
            "workers",
            "Look at their logs. Each needs a healthy disk, and a worker.host and"
                + " worker.advertised-host by which this machine reaches it.",
            () -> workers(ClusterClient.await(cluster.survey().overview())));
      }
    }
  }

  private static String role(ClusterClient cluster, Address coordinator) {
    try {
      cluster
          .survey()
          .network()
          .call(coordinator, CoordinatorRpcs.STATUS, Empty.getDefaultInstance())
          .join();
      return "leads";
    } catch (CompletionException e) {
      if (CisternException.of(e).code() != ErrorCode.NOT_LEADER) {
        throw e;
      }
      return "stands by";
    }
  }

  private static String workers(Overview overview) throws IOException {
    List<String> troubles = new ArrayList<>();
    for (WorkerView worker : overview.workers()) {
      if (worker.state().equals(WorkerView.SILENT)) {
        troubles.add(worker.address() + " does not answer.");
      }
      for (WorkerView.Disk disk : worker.disks()) {
        if (!disk.state().equals("healthy")) {
          troubles.add("%s on %s is %s.".formatted(disk.path(), worker.address(), disk.state()));
        }
      }
    }
    ClusterView cluster = overview.cluster();
    if (cluster.readyWorkers() == 0) {
      troubles.add("No worker can take a slot.");
    }
    if (!troubles.isEmpty()) {
      throw new IOException(String.join(" ", troubles));
    }
    return cluster.readyWorkers() + " of " + cluster.workers() + " ready";
  }
}
