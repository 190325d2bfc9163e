package dev.cistern.console.view;

import static java.util.Comparator.comparingLong;

import dev.cistern.core.model.Addresses;
import dev.cistern.core.store.Stores;
import dev.cistern.core.wire.ClusterStatus;
import java.util.List;
import java.util.function.ToLongFunction;

/**
 * The cluster at a glance.
 *
 * @param risk what losing a worker now could cost: {@code none}, {@code some} or {@code unknown}
 * @param verdict the same as a sentence
 */
public record ClusterView(
    String leader,
    long epoch,
    String store,
    int workers,
    long readyWorkers,
    int applications,
    long slots,
    long memoryBytes,
    long diskBytes,
    long unoffloadedBytes,
    String risk,
    String verdict) {
  private static final String NO_RISK = "none";

  private record Risk(String level, String verdict) {}

  static ClusterView of(ClusterStatus status, List<WorkerView> all) {
    List<WorkerView> live =
        all.stream().filter(worker -> !worker.state().equals(WorkerView.ABSENT)).toList();
    String store = status.getWorkersCount() == 0 ? "" : status.getWorkers(0).getStore();
    Risk risk = assess(live, store);
    return new ClusterView(
        Addresses.text(status.getLeader()),
        status.getEpoch(),
        store,
        live.size(),
        live.stream().filter(worker -> worker.state().equals(WorkerView.READY)).count(),
        status.getApplicationStatusesCount(),
        sum(live, WorkerView::slots),
        sum(live, WorkerView::memoryBytes),
        sum(live, WorkerView::diskBytes),
        sum(live, WorkerView::unoffloadedBytes),
        risk.level(),
        risk.verdict());
  }

  /** Whether every worker has answered that it holds nothing that the store lacks. */
  public boolean offloaded() {
    return risk.equals(NO_RISK);
  }

  public boolean lacksStore() {
    return store.equalsIgnoreCase(Stores.NONE);
  }

  private static Risk assess(List<WorkerView> live, String store) {
    if (live.isEmpty()) {
      return new Risk("unknown", "No worker is alive.");
    }
    for (WorkerView worker : live) {
      if (worker.state().equals(WorkerView.SILENT)) {
        return new Risk(
            "unknown",
            "Worker %s does not answer. At its last heartbeat it held %s that the store lacked."
                .formatted(worker.address(), Sizes.text(worker.unoffloadedBytes())));
      }
    }
    if (store.equalsIgnoreCase(Stores.NONE) && sum(live, WorkerView::slots) > 0) {
      return new Risk(
          "some", "There is no store: losing a worker would rerun all that has no replica.");
    }
    WorkerView worst = live.stream().max(comparingLong(WorkerView::unoffloadedBytes)).orElseThrow();
    if (worst.unoffloadedBytes() == 0) {
      return new Risk(NO_RISK, "Nothing waits for the store: losing any worker now costs nothing.");
    }
    return new Risk(
        "some",
        "Losing a worker now could rerun map tasks: %s holds %s that the store lacks."
            .formatted(worst.address(), Sizes.text(worst.unoffloadedBytes())));
  }

  private static long sum(List<WorkerView> workers, ToLongFunction<WorkerView> figure) {
    return workers.stream().mapToLong(figure).sum();
  }
}
