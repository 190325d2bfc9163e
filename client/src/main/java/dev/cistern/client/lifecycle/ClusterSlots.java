package dev.cistern.client.lifecycle;

import dev.cistern.client.lifecycle.SlotProvider.ShuffleSlots;
import dev.cistern.client.link.Links;
import dev.cistern.client.link.Suspects;
import dev.cistern.core.model.CisternException;
import dev.cistern.core.rpc.CoordinatorRpcs;
import dev.cistern.core.rpc.InspectionRpcs;
import dev.cistern.core.wire.Address;
import dev.cistern.core.wire.AllocateRequest;
import dev.cistern.core.wire.Allocation;
import dev.cistern.core.wire.ErrorCode;
import dev.cistern.core.wire.Lease;
import dev.cistern.core.wire.LossReport;
import dev.cistern.core.wire.Placement;
import dev.cistern.core.wire.ShuffleKey;
import dev.cistern.core.wire.StoreLocation;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** Slots on cache workers, placed by the leading coordinator whenever there is one. */
public final class ClusterSlots implements SlotProvider {
  private final Links links;
  private final LeaseKeeper lease;
  private final Suspects suspects;
  private int nextWorker;

  public ClusterSlots(Links links, LeaseKeeper lease) {
    this.links = links;
    this.lease = lease;
    this.suspects = new Suspects(links);
  }

  @Override
  public ShuffleSlots open(ShuffleLedger ledger) {
    return new WorkerSlots(
        links, ledger, new ShuffleAllocator(ledger.key()), suspects, lease::sweep);
  }

  @Override
  public CompletableFuture<Void> check() {
    return checkAvoiding(List.of());
  }

  /** A placement proves nothing: it may name a worker that has just died. */
  private CompletableFuture<Void> checkAvoiding(List<Address> silent) {
    return allocate(1, silent, lease.openShuffles() + 1)
        .thenCompose(
            allocation -> {
              Address worker = allocation.getPlacements(0).getWorkers(0);
              CompletableFuture<Void> answer = suspects.probe(worker);
              return silent.contains(worker)
                  ? answer
                  : answer.exceptionallyComposeAsync(
                      error ->
                          checkAvoiding(Stream.concat(silent.stream(), Stream.of(worker)).toList()),
                      links.owner());
            });
  }

  @Override
  public StoreLocation store() {
    return lease.lease().getStore();
  }

  @Override
  public List<Address> workers() {
    return lease.lease().getWorkersList();
  }

  @Override
  public boolean hasExpired() {
    return lease.hasExpired();
  }

  @Override
  public void reportLoss(int attempts) {
    LossReport.Builder loss = LossReport.newBuilder().setApplication(links.application());
    lease.leader().call(InspectionRpcs.REPORT_LOSS, loss.setAttempts(attempts).build());
  }

  @Override
  public CompletableFuture<Void> close() {
    return lease.end();
  }

  private CompletableFuture<Allocation> allocate(int slots, List<Address> avoid, int openShuffles) {
    AllocateRequest request =
        AllocateRequest.newBuilder()
            .setApplication(links.application())
            .setSlots(slots)
            .setCopies(links.config().replicas())
            .setOpenShuffles(openShuffles)
            .addAllAvoid(avoid)
            .addAllAvoid(suspects.among(workers()))
            .build();
    if (lease.isCutOff() && !eligible().isEmpty()) {
      return CompletableFuture.completedFuture(placeAlone(request));
    }
    return lease
        .leader()
        .call(CoordinatorRpcs.ALLOCATE, request)
        .exceptionallyAsync(
            error -> {
              CisternException failure = CisternException.of(error);
              boolean noLeader =
                  failure.code() == ErrorCode.UNREACHABLE || failure.code() == ErrorCode.NOT_LEADER;
              if (!noLeader || eligible().isEmpty()) {
                throw failure;
              }
              return placeAlone(request);
            },
            links.owner());
  }

  /** With no coordinator, jobs go on: round robin over the workers last heard of. */
  private Allocation placeAlone(AllocateRequest request) {
    List<Address> candidates = eligible();
    candidates.removeAll(request.getAvoidList());
    if (candidates.isEmpty()) {
      candidates = eligible();
    }
    Allocation.Builder allocation = Allocation.newBuilder().setEpoch(lease.lease().getEpoch());
    for (int slot = 0; slot < Math.min(request.getSlots(), candidates.size()); slot++) {
      Placement.Builder placement = allocation.addPlacementsBuilder();
      for (int copy = 0; copy < Math.min(request.getCopies(), candidates.size()); copy++) {
        placement.addWorkers(candidates.get(Math.floorMod(nextWorker + copy, candidates.size())));
      }
      nextWorker++;
    }
    return allocation.build();
  }

  private List<Address> eligible() {
    Lease known = lease.lease();
    List<Address> eligible = new ArrayList<>(known.getWorkersList());
    eligible.removeAll(Set.copyOf(known.getBarredList()));
    return eligible;
  }

  /** A shuffle counts as open from when it asks for its first slots, unless it is refused them. */
  private final class ShuffleAllocator implements WorkerSlots.Allocator {
    private final ShuffleKey shuffle;
    private boolean admitted;

    ShuffleAllocator(ShuffleKey shuffle) {
      this.shuffle = shuffle;
    }

    @Override
    public CompletableFuture<Allocation> allocate(int slots, List<Address> avoid) {
      return ClusterSlots.this
          .allocate(slots, avoid, admitted ? 0 : lease.opened(shuffle))
          .whenCompleteAsync(
              (allocation, error) -> {
                admitted |= error == null;
                if (!admitted) {
                  release();
                }
              },
              links.owner());
    }

    @Override
    public void release() {
      lease.closed(shuffle);
    }
  }
}
