package dev.cistern.cli.admin;

import static java.util.Comparator.comparing;

import dev.cistern.core.model.Addresses;
import dev.cistern.core.store.Stores;
import dev.cistern.core.wire.ClusterStatus;
import dev.cistern.core.wire.WorkerReport;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The leader's view of the cluster, with what each of its workers says of itself now. */
record Snapshot(ClusterStatus status, List<WorkerState> workers) {
  /** The report of a worker that has not answered is its last heartbeat. */
  record WorkerState(WorkerReport report, boolean answered) {
    String state() {
      if (!answered) {
        return "silent";
      }
      if (report.getLeaving()) {
        return "leaving";
      }
      return report.getAcceptsSlots() ? "ready" : "no room";
    }
  }

  static CompletableFuture<Snapshot> take(ClusterClient cluster) {
    return cluster.status().thenCompose(status -> describeWorkers(cluster, status));
  }

  /** A silent worker may hold anything, and a cluster without workers has not heard from them. */
  boolean offloaded() {
    return !workers.isEmpty()
        && workers.stream()
            .allMatch(worker -> worker.answered() && worker.report().getUnoffloadedBytes() == 0);
  }

  boolean hasNoStore() {
    return workers.stream()
        .anyMatch(worker -> worker.report().getStore().equalsIgnoreCase(Stores.NONE));
  }

  String format() {
    Table table =
        new Table(
            "WORKER", "STATE", "SLOTS", "MEMORY", "DISK", "UNOFFLOADED", "OFFLOADED", "FETCHED");
    for (WorkerState worker : workers) {
      WorkerReport report = worker.report();
      table.add(
          Addresses.text(report.getAddress()),
          worker.state(),
          Integer.toString(report.getSlots()),
          Table.size(report.getMemoryBytes()),
          Table.size(report.getDiskBytes()),
          Table.size(report.getUnoffloadedBytes()),
          Table.size(report.getOffloadedBytes()),
          Table.size(report.getFetchedFromStoreBytes()));
    }
    return "Leader: %s  Epoch: %d  Workers: %d  Applications: %d%n%n%s"
        .formatted(
            Addresses.text(status.getLeader()),
            status.getEpoch(),
            workers.size(),
            status.getApplicationsCount(),
            table.format());
  }

  private static CompletableFuture<Snapshot> describeWorkers(
      ClusterClient cluster, ClusterStatus status) {
    List<CompletableFuture<WorkerState>> states =
        status.getWorkersList().stream()
            .sorted(comparing(heartbeat -> Addresses.text(heartbeat.getAddress())))
            .map(
                heartbeat ->
                    cluster
                        .describe(heartbeat.getAddress())
                        .thenApply(report -> new WorkerState(report, true))
                        .exceptionally(silence -> new WorkerState(heartbeat, false)))
            .toList();
    return CompletableFuture.allOf(states.toArray(CompletableFuture<?>[]::new))
        .thenApply(
            done -> new Snapshot(status, states.stream().map(CompletableFuture::join).toList()));
  }
}
