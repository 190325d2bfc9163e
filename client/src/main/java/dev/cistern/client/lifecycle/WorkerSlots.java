package dev.cistern.client.lifecycle;

import static dev.cistern.core.wire.ErrorCode.NOT_LEADER;
import static dev.cistern.core.wire.ErrorCode.NO_ROOM;
import static dev.cistern.core.wire.ErrorCode.UNREACHABLE;

import dev.cistern.client.link.Links;
import dev.cistern.client.link.Suspects;
import dev.cistern.core.model.CisternException;
import dev.cistern.core.model.Ranges;
import dev.cistern.core.rpc.WorkerRpcs;
import dev.cistern.core.wire.Address;
import dev.cistern.core.wire.Allocation;
import dev.cistern.core.wire.ErrorCode;
import dev.cistern.core.wire.Placement;
import dev.cistern.core.wire.ProbeRequest;
import dev.cistern.core.wire.Range;
import dev.cistern.core.wire.ReserveRequest;
import dev.cistern.core.wire.ReviveRequest;
import dev.cistern.core.wire.ShuffleKey;
import dev.cistern.core.wire.SlotLocation;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One shuffle's slots on workers: an open one for each range of partitions, and successors. */
final class WorkerSlots implements SlotProvider.ShuffleSlots {
  private static final Logger LOG = LoggerFactory.getLogger(WorkerSlots.class);
  // Size is not known in advance, but few producers mean little data, and one slot is cheapest.
  private static final int PRODUCERS_PER_SLOT = 4;
  private static final Set<ErrorCode> WORTH_WAITING = Set.of(UNREACHABLE, NOT_LEADER, NO_ROOM);

  interface Allocator {
    CompletableFuture<Allocation> allocate(int slots, List<Address> avoid);

    void release();
  }

  private final Links links;
  private final ShuffleLedger ledger;
  private final Allocator allocator;
  private final Suspects suspects;
  private final Consumer<ShuffleKey> sweeper;
  private final Map<Range, CompletableFuture<SlotLocation>> open =
      new TreeMap<>((one, other) -> Integer.compare(one.getStart(), other.getStart()));
  private final Set<Address> involved = new LinkedHashSet<>();
  private @Nullable CompletableFuture<Void> registration;
  private long nextNumber;
  private boolean released;
  private boolean warned;

  WorkerSlots(
      Links links,
      ShuffleLedger ledger,
      Allocator allocator,
      Suspects suspects,
      Consumer<ShuffleKey> sweeper) {
    this.links = links;
    this.ledger = ledger;
    this.allocator = allocator;
    this.suspects = suspects;
    this.sweeper = sweeper;
  }

  @Override
  public CompletableFuture<List<SlotLocation>> assign(long attempt) {
    if (registration == null || registration.isCompletedExceptionally()) {
      int wanted = Math.min(ledger.partitions(), 1 + (ledger.producers() - 1) / PRODUCERS_PER_SLOT);
      registration =
          persistently(() -> allocator.allocate(wanted, List.of()))
              .thenAcceptAsync(this::register, links.owner());
    }
    return registration.thenCompose(
        registered -> {
          List<CompletableFuture<SlotLocation>> slots =
              List.copyOf(open.keySet()).stream().map(this::current).toList();
          return CompletableFuture.allOf(slots.toArray(CompletableFuture<?>[]::new))
              .thenApply(all -> slots.stream().map(CompletableFuture::join).toList());
        });
  }

  @Override
  public CompletableFuture<SlotLocation> revive(ReviveRequest request) {
    SlotLocation closed = ledger.location(request.getSlot().getNumber());
    CompletableFuture<SlotLocation> current = current(closed.getPartitions());
    if (!isReady(current) || current.join().getNumber() != closed.getNumber()) {
      return current;
    }
    if (request.getUnreachable()) {
      suspects.add(closed.getWorkers(0));
      handOver(closed);
    }
    return reopen(closed.getPartitions(), List.of(closed.getWorkers(0)));
  }

  @Override
  public void commit() {
    for (Address worker : involved) {
      links
          .network()
          .call(worker, WorkerRpcs.COMMIT, ledger.key())
          .whenCompleteAsync(
              (done, error) -> {
                if (error != null) {
                  ledger.slots().stream()
                      .filter(slot -> slot.getWorkers(0).equals(worker))
                      .forEach(this::handOver);
                }
              },
              links.owner());
    }
  }

  @Override
  public void release() {
    released = true;
    allocator.release();
    involved.forEach(this::releaseAt);
    // A worker that has restarted since may know only the successor of what it once offloaded.
    if (ledger.slots().size() > open.size()) {
      sweeper.accept(ledger.key());
    }
  }

  private void register(Allocation allocation) {
    List<Range> ranges =
        Ranges.divide(
            ledger.partitions(),
            allocation.getPlacementsList().stream()
                .limit(ledger.partitions())
                .map(placement -> Math.max(1, placement.getShare()))
                .toList());
    for (int i = 0; i < ranges.size(); i++) {
      Range range = ranges.get(i);
      List<Address> avoid = new ArrayList<>();
      open.put(
          range,
          reserve(range, allocation.getPlacements(i), allocation.getEpoch(), avoid)
              .exceptionallyComposeAsync(error -> place(range, avoid), links.owner()));
    }
  }

  private CompletableFuture<SlotLocation> current(Range range) {
    CompletableFuture<SlotLocation> slot = open.get(range);
    if (slot == null
        || slot.isCompletedExceptionally()
        || (isReady(slot) && ledger.isCut(slot.join().getNumber()))) {
      return reopen(range, List.of());
    }
    return slot;
  }

  private CompletableFuture<SlotLocation> reopen(Range range, List<Address> avoid) {
    CompletableFuture<SlotLocation> successor = place(range, new ArrayList<>(avoid));
    open.put(range, successor);
    return successor;
  }

  private CompletableFuture<SlotLocation> place(Range range, List<Address> avoid) {
    return persistently(
        () ->
            allocator
                .allocate(1, List.copyOf(avoid))
                .thenComposeAsync(
                    found -> reserve(range, found.getPlacements(0), found.getEpoch(), avoid),
                    links.owner()));
  }

  /** Adds each worker that refuses to {@code avoid}. */
  private CompletableFuture<SlotLocation> reserve(
      Range range, Placement placement, long epoch, List<Address> avoid) {
    SlotLocation.Builder location = SlotLocation.newBuilder().setNumber(nextNumber++);
    for (Address worker : placement.getWorkersList()) {
      // One copy is better than waiting for a replica that is known to be dead.
      if (location.getWorkersCount() == 0 || !suspects.contains(worker)) {
        location.addWorkers(worker);
      }
    }
    SlotLocation slot = location.setPartitions(range).build();
    ReserveRequest.Builder request =
        ReserveRequest.newBuilder().setSlot(ledger.id(slot)).setPartitions(range).setEpoch(epoch);
    CompletableFuture<?> replica = CompletableFuture.completedFuture(null);
    if (slot.getWorkersCount() > 1) {
      replica = reserveAt(slot.getWorkers(1), request.clone().setIsReplica(true).build(), avoid);
      request.setReplica(slot.getWorkers(1));
    }
    return CompletableFuture.allOf(replica, reserveAt(slot.getWorkers(0), request.build(), avoid))
        .thenApplyAsync(
            reserved -> {
              ledger.add(slot);
              return slot;
            },
            links.owner());
  }

  private CompletableFuture<?> reserveAt(
      Address worker, ReserveRequest request, List<Address> avoid) {
    involved.add(worker);
    return links
        .network()
        .call(worker, WorkerRpcs.RESERVE, request)
        .whenCompleteAsync(
            (reserved, error) -> {
              if (released) {
                releaseAt(worker);
              } else if (error == null) {
                suspects.clear(worker);
              } else {
                avoid.remove(worker);
                avoid.add(worker);
                if (CisternException.of(error).code() == UNREACHABLE) {
                  suspects.add(worker);
                }
              }
            },
            links.owner());
  }

  private <T> CompletableFuture<T> persistently(Supplier<CompletableFuture<T>> step) {
    return links
        .retrying(WORTH_WAITING.toArray(ErrorCode[]::new))
        .run(
            () ->
                released
                    ? CompletableFuture.failedFuture(LifecycleManager.released(ledger.key()))
                    : step.get().whenCompleteAsync((done, error) -> warn(error), links.owner()));
  }

  private void warn(@Nullable Throwable error) {
    if (error != null && !warned && WORTH_WAITING.contains(CisternException.of(error).code())) {
      warned = true;
      String cause = CisternException.of(error).getMessage();
      LOG.warn("Shuffle {} is waiting for a worker: {}", ledger.key().getShuffle(), cause);
    }
  }

  /** Has the replica offload what its primary no longer can. */
  private void handOver(SlotLocation slot) {
    if (slot.getWorkersCount() > 1) {
      ProbeRequest request =
          ProbeRequest.newBuilder().setSlot(ledger.id(slot)).setTakeOver(true).build();
      links.network().call(slot.getWorkers(1), WorkerRpcs.PROBE, request);
    }
  }

  private void releaseAt(Address worker) {
    links
        .network()
        .call(worker, WorkerRpcs.RELEASE, ledger.key())
        .whenCompleteAsync(
            (response, error) -> {
              if (error != null || !response.getStoreClean()) {
                sweeper.accept(ledger.key());
              }
            },
            links.owner());
  }

  private static boolean isReady(CompletableFuture<?> slot) {
    return slot.isDone() && !slot.isCompletedExceptionally();
  }
}
