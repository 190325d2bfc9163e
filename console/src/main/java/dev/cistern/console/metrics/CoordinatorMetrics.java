package dev.cistern.console.metrics;

import static java.util.Comparator.comparingLong;

import dev.cistern.console.view.TenantView;
import dev.cistern.console.view.WorkerView;
import dev.cistern.core.rpc.CoordinatorRpcs;
import dev.cistern.core.wire.ClusterStatus;
import dev.cistern.core.wire.LossReport;
import dev.cistern.core.wire.WorkerStatus;
import io.prometheus.metrics.core.metrics.Counter;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToLongFunction;

/** A coordinator's metrics. Only the leader has those of the cluster, so sums need no filter. */
public final class CoordinatorMetrics {
  static final int NAMED_TENANTS = 50;

  /** No tenant can have this name. */
  private static final String OTHER_TENANTS = "(others)";

  private CoordinatorMetrics() {}

  public static Meters meters() {
    Counter lostAttempts =
        Counter.builder()
            .name("cistern_lost_attempts_total")
            .help("Finished map attempts whose output was lost, as applications report them.")
            .withoutExemplars()
            .build();
    Meters meters =
        new Meters(
            Map.of(
                CoordinatorRpcs.REGISTER, "register",
                CoordinatorRpcs.RENEW, "renew",
                CoordinatorRpcs.ALLOCATE, "allocate",
                CoordinatorRpcs.HEARTBEAT, "heartbeat"),
            request -> {
              if (request instanceof LossReport loss) {
                lostAttempts.inc(Integer.toUnsignedLong(loss.getAttempts()));
              }
            });
    meters.registry().register(lostAttempts);
    return meters;
  }

  /** Reads the status that this coordinator gives if it leads. */
  public static MetricSnapshots read(Optional<ClusterStatus> led) {
    Readings readings =
        new Readings().gauge("leader", "1 if this coordinator leads.", led.isPresent() ? 1 : 0);
    led.ifPresent(status -> readCluster(status, readings));
    return readings.build();
  }

  private static void readCluster(ClusterStatus status, Readings readings) {
    List<WorkerStatus> workers = status.getWorkerStatusesList();
    Map<Labels, Integer> states = new HashMap<>();
    for (WorkerStatus.State state : WorkerStatus.State.values()) {
      if (state != WorkerStatus.State.UNRECOGNIZED) {
        states.put(
            Labels.of("state", WorkerView.state(state)),
            (int) workers.stream().filter(worker -> worker.getState() == state).count());
      }
    }
    List<TenantView> tenants =
        status.getTenantsList().stream()
            .map(TenantView::of)
            .sorted(
                comparingLong((TenantView tenant) -> tenant.cachedBytes() + tenant.storedBytes())
                    .reversed()
                    .thenComparing(TenantView::name))
            .toList();
    readings
        .gauge("epoch", "Rises with each new leader.", (double) status.getEpoch())
        .gauge("applications", "Running applications.", status.getApplicationStatusesCount())
        .gauges("workers", "Workers by state.", states)
        .gauge(
            "free_slots",
            "Slots of average size that the workers have room for.",
            (double) workers.stream().mapToLong(WorkerStatus::getFreeSlots).sum())
        .gauges(
            "tenant_cached_bytes",
            "A tenant's bytes on workers.",
            byTenant(tenants, TenantView::cachedBytes))
        .gauges(
            "tenant_stored_bytes",
            "A tenant's bytes in the store.",
            byTenant(tenants, TenantView::storedBytes))
        .gauges(
            "tenant_open_shuffles",
            "A tenant's shuffles.",
            byTenant(tenants, TenantView::openShuffles));
  }

  private static Map<Labels, Long> byTenant(
      List<TenantView> heaviestFirst, ToLongFunction<TenantView> figure) {
    Map<Labels, Long> values = new HashMap<>();
    for (int rank = 0; rank < heaviestFirst.size(); rank++) {
      TenantView tenant = heaviestFirst.get(rank);
      String name = rank < NAMED_TENANTS ? tenant.name() : OTHER_TENANTS;
      values.merge(Labels.of("tenant", name), figure.applyAsLong(tenant), Long::sum);
    }
    return values;
  }
}
