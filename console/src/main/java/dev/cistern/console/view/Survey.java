package dev.cistern.console.view;

import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingLong;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;

import dev.cistern.core.model.Addresses;
import dev.cistern.core.rpc.CoordinatorRpcs;
import dev.cistern.core.rpc.InspectionRpcs;
import dev.cistern.core.rpc.LeaderClient;
import dev.cistern.core.rpc.Network;
import dev.cistern.core.wire.Address;
import dev.cistern.core.wire.ApplicationId;
import dev.cistern.core.wire.ApplicationStatus;
import dev.cistern.core.wire.ClusterStatus;
import dev.cistern.core.wire.Empty;
import dev.cistern.core.wire.Registration;
import dev.cistern.core.wire.ShuffleUsage;
import dev.cistern.core.wire.ShuffleUsages;
import dev.cistern.core.wire.WorkerDetail;
import dev.cistern.core.wire.WorkerReport;
import dev.cistern.core.wire.WorkerStatus;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Asks the leader who is in the cluster, and each worker how it is at this moment. */
public record Survey(Network network, LeaderClient leader) {
  /** One hung worker must not hold up the view of all the others for long. */
  private static final long WORKER_PATIENCE_SECONDS = 5;

  private static final Empty NOTHING = Empty.getDefaultInstance();

  /** The cluster and its workers, as of the same answers. */
  public record Overview(ClusterView cluster, List<WorkerView> workers) {}

  public CompletableFuture<ClusterStatus> status() {
    return leader.call(CoordinatorRpcs.STATUS, NOTHING);
  }

  public CompletableFuture<Overview> overview() {
    return status()
        .thenCompose(
            status ->
                workers(status, address -> true)
                    .thenApply(workers -> new Overview(ClusterView.of(status, workers), workers)));
  }

  /** Empty if the leader does not know the address. */
  public CompletableFuture<Optional<WorkerView>> worker(Address address) {
    return status()
        .thenCompose(status -> workers(status, address::equals))
        .thenApply(workers -> workers.stream().findAny());
  }

  /** Sorted by name. */
  public CompletableFuture<List<ApplicationView>> applications() {
    return status()
        .thenApply(
            status ->
                status.getApplicationStatusesList().stream()
                    .map(ApplicationView::of)
                    .sorted(comparing(ApplicationView::name).thenComparing(ApplicationView::id))
                    .toList());
  }

  /** Sorted by name. */
  public CompletableFuture<List<TenantView>> tenants() {
    return status()
        .thenApply(
            status ->
                status.getTenantsList().stream()
                    .map(TenantView::of)
                    .sorted(comparing(TenantView::name))
                    .toList());
  }

  /** The shuffles of running applications, largest first. */
  public CompletableFuture<List<ShuffleView>> shuffles() {
    return status()
        .thenCompose(
            status ->
                all(status.getWorkersList().stream().map(this::shufflesOn))
                    .thenApply(answers -> merge(status, answers)));
  }

  private CompletableFuture<List<WorkerView>> workers(
      ClusterStatus status, Predicate<Address> wanted) {
    Map<Address, WorkerReport> heartbeats =
        status.getWorkersList().stream().collect(toMap(WorkerReport::getAddress, report -> report));
    return all(
        status.getWorkerStatusesList().stream()
            .filter(worker -> wanted.test(worker.getAddress()))
            .sorted(comparing(worker -> Addresses.text(worker.getAddress())))
            .map(worker -> ask(worker, heartbeats.get(worker.getAddress()))));
  }

  private CompletableFuture<WorkerView> ask(WorkerStatus status, @Nullable WorkerReport heartbeat) {
    String state = WorkerView.state(status.getState());
    if (heartbeat == null) {
      return completedFuture(WorkerView.of(status, state, WorkerDetail.getDefaultInstance()));
    }
    return network
        .call(status.getAddress(), InspectionRpcs.WORKER, NOTHING)
        .thenApply(detail -> WorkerView.of(status, state, detail))
        .orTimeout(WORKER_PATIENCE_SECONDS, TimeUnit.SECONDS)
        .exceptionally(
            silence ->
                WorkerView.of(
                    status,
                    WorkerView.SILENT,
                    WorkerDetail.newBuilder().setReport(heartbeat).build()));
  }

  private CompletableFuture<List<ShuffleUsage>> shufflesOn(WorkerReport worker) {
    return network
        .call(worker.getAddress(), InspectionRpcs.SHUFFLES, NOTHING)
        .thenApply(ShuffleUsages::getShufflesList)
        .orTimeout(WORKER_PATIENCE_SECONDS, TimeUnit.SECONDS)
        .exceptionally(silence -> List.of());
  }

  private static List<ShuffleView> merge(ClusterStatus status, List<List<ShuffleUsage>> answers) {
    Map<ApplicationId, String> names =
        status.getApplicationStatusesList().stream()
            .map(ApplicationStatus::getRegistration)
            .collect(toMap(Registration::getApplication, Registration::getName));
    return answers.stream()
        .flatMap(List::stream)
        .filter(part -> names.containsKey(part.getShuffle().getApplication()))
        .collect(groupingBy(ShuffleUsage::getShuffle))
        .entrySet()
        .stream()
        .map(
            parts ->
                ShuffleView.of(
                    parts.getKey(),
                    names.getOrDefault(parts.getKey().getApplication(), ""),
                    parts.getValue()))
        .sorted(
            comparingLong(ShuffleView::bytes)
                .reversed()
                .thenComparing(ShuffleView::application)
                .thenComparingLong(ShuffleView::shuffle))
        .toList();
  }

  private static <T> CompletableFuture<List<T>> all(Stream<CompletableFuture<T>> questions) {
    List<CompletableFuture<T>> asked = questions.toList();
    return CompletableFuture.allOf(asked.toArray(CompletableFuture<?>[]::new))
        .thenApply(done -> asked.stream().map(CompletableFuture::join).toList());
  }
}
