package dev.cistern.worker;

import dev.cistern.core.memory.BufferPool;
import dev.cistern.core.model.CisternException;
import dev.cistern.core.model.Ranges;
import dev.cistern.core.rpc.Answer;
import dev.cistern.core.rpc.InspectionRpcs;
import dev.cistern.core.rpc.Router;
import dev.cistern.core.rpc.WorkerRpcs;
import dev.cistern.core.segment.StoreCatalog;
import dev.cistern.core.transport.Admission;
import dev.cistern.core.wire.ApplicationId;
import dev.cistern.core.wire.Empty;
import dev.cistern.core.wire.ErrorCode;
import dev.cistern.core.wire.Heartbeat;
import dev.cistern.core.wire.HeartbeatResponse;
import dev.cistern.core.wire.ProbeRequest;
import dev.cistern.core.wire.ProbeResponse;
import dev.cistern.core.wire.ReleaseResponse;
import dev.cistern.core.wire.ReserveRequest;
import dev.cistern.core.wire.ShuffleKey;
import dev.cistern.core.wire.WorkerDetail;
import dev.cistern.core.wire.WorkerReport;
import dev.cistern.worker.log.Slot;
import dev.cistern.worker.log.Slots;
import dev.cistern.worker.read.Reads;
import dev.cistern.worker.read.StoreCopies;
import dev.cistern.worker.runtime.Context;
import dev.cistern.worker.runtime.Limits;
import dev.cistern.worker.runtime.Owner;
import dev.cistern.worker.runtime.Platform;
import dev.cistern.worker.runtime.Tally;
import dev.cistern.worker.tenancy.Rank;
import dev.cistern.worker.tier.Tiers;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** All of a worker's logic, with no socket, clock or thread of its own. Any thread may call. */
public final class Cache {
  private static final Duration TICK = Duration.ofMillis(250);
  private static final Empty DONE = Empty.getDefaultInstance();

  private final WorkerReport identity;
  private final Owner owner = new Owner(this::settle);
  private final Context context;
  private final Slots slots = new Slots();
  private final Tiers tiers;
  private final StoreCopies storeCopies;
  private final Pushes pushes;
  private final Reads reads;
  private final Succession succession;
  private final Inspection inspection;
  private final CompletableFuture<Void> drained = new CompletableFuture<>();
  private long epoch;
  private boolean leaving;
  // At an operator's order, which can be taken back.
  private boolean draining;
  private boolean wasInService;
  private volatile boolean stopped;

  private Cache(WorkerReport identity, Limits limits, Platform platform) {
    this.identity = identity;
    context =
        new Context(
            platform, limits, owner, new BufferPool(limits.memory(), this::onFreed), new Tally());
    StoreCatalog catalog = new StoreCatalog();
    tiers = new Tiers(context, slots, catalog);
    storeCopies = new StoreCopies(context, catalog);
    pushes = new Pushes(context, slots, tiers.sealer(), tiers.holdings());
    succession = new Succession(context, slots, tiers.offloader(), this::takeOver);
    reads = new Reads(context, slots, tiers.sealer(), tiers.holdings(), storeCopies);
    inspection = new Inspection(context, slots, tiers.disks());
  }

  /**
   * Takes in what is on the disks, which blocks, and starts the timers.
   *
   * @param identity the address, zone and store that each report repeats
   */
  public static Cache start(WorkerReport identity, Limits limits, Platform platform) {
    Cache cache = new Cache(identity, limits, platform);
    cache.tiers.recover();
    cache.owner.execute(cache::tick);
    return cache;
  }

  public Router router() {
    return new Router()
        .on(WorkerRpcs.RESERVE, request -> owner.ask(() -> reserve(request)))
        .onData(WorkerRpcs.PUSH, (push, body) -> pushes.push(push, body).thenApply(Answer::of))
        .onData(
            WorkerRpcs.REPLICATE,
            (copy, body) -> pushes.replicate(copy, body).thenApply(Answer::of))
        .on(WorkerRpcs.COMMIT, shuffle -> owner.ask(() -> commit(shuffle)))
        .onData(WorkerRpcs.READ, (request, body) -> reads.read(request))
        .on(WorkerRpcs.PROBE, this::probe)
        .on(WorkerRpcs.RELEASE, shuffle -> owner.start(() -> release(shuffle)))
        .on(InspectionRpcs.WORKER, nothing -> detail())
        .on(InspectionRpcs.SHUFFLES, nothing -> owner.ask(inspection::shuffles))
        .on(WorkerRpcs.DESCRIBE, nothing -> owner.ask(this::report));
  }

  public Admission admission() {
    return tiers.gate();
  }

  public BufferPool pool() {
    return context.pool();
  }

  /**
   * Takes no more data. Completes once all that it holds is in the store or, with none, on disk.
   */
  public CompletableFuture<Void> drain() {
    owner.execute(
        () -> {
          leaving = true;
          slots.all().forEach(this::takeOver);
        });
    return drained;
  }

  /** Frees the memory and starts nothing more. Files stay, for the next run. */
  public void stop() {
    owner.execute(
        () -> {
          stopped = true;
          slots.all().forEach(pushes::close);
          tiers.freeMemory();
          context.pool().close();
        });
  }

  CompletableFuture<WorkerDetail> detail() {
    return owner.ask(() -> inspection.detail(report()));
  }

  CompletableFuture<Heartbeat> heartbeat() {
    return owner.ask(
        () ->
            Heartbeat.newBuilder()
                .setReport(report())
                .addAllApplications(slots.applications())
                .addAllHoldings(tiers.tenants().holdings())
                .build());
  }

  void obey(HeartbeatResponse orders) {
    owner.execute(
        () -> {
          if (orders.getEpoch() >= epoch && !stopped) {
            epoch = orders.getEpoch();
            Set<ApplicationId> ended = Set.copyOf(orders.getEndedList());
            Set<ShuffleKey> released = Set.copyOf(orders.getReleasedList());
            slots.shuffles().stream()
                .filter(key -> ended.contains(key.getApplication()) || released.contains(key))
                .forEach(this::release);
            tiers.tenants().obey(orders.getStandingsList());
            if (orders.getDrain() && !draining) {
              slots.all().forEach(this::takeOver);
            }
            draining = orders.getDrain();
          }
        });
  }

  private Empty reserve(ReserveRequest request) {
    int start = request.getPartitions().getStart();
    int end = request.getPartitions().getEnd();
    if (start < 0 || end <= start || end > Ranges.MAX_PARTITIONS) {
      throw new CisternException(
          ErrorCode.INVALID, "A slot needs some partitions, all below " + Ranges.MAX_PARTITIONS);
    }
    epoch = Math.max(epoch, request.getEpoch());
    if (slots.find(request.getSlot()) == null) {
      if (isClosing() || !hasRoomFor(request.getSlot().getShuffle().getApplication())) {
        throw new CisternException(
            ErrorCode.NO_ROOM,
            isClosing()
                ? "The worker is leaving or draining"
                : "The worker's disks are full or have failed; see worker.disk-reserve");
      }
      slots.open(request);
    }
    return DONE;
  }

  private boolean isClosing() {
    return leaving || draining;
  }

  private boolean hasRoomFor(ApplicationId application) {
    return tiers.hasRoom()
        || (tiers.isCrowded() && tiers.tenants().rank(application) == Rank.LIGHT_TENANT);
  }

  private Empty commit(ShuffleKey shuffle) {
    slots.of(shuffle).forEach(tiers.sealer()::cut);
    return DONE;
  }

  private CompletableFuture<ProbeResponse> probe(ProbeRequest request) {
    Slot slot = slots.find(request.getSlot());
    if (slot != null && request.getTakeOver()) {
      owner.execute(() -> takeOver(slot));
    }
    return reads.probe(request);
  }

  private void takeOver(Slot slot) {
    pushes.close(slot);
    tiers.offloader().takeOver(slot);
  }

  private CompletableFuture<ReleaseResponse> release(ShuffleKey shuffle) {
    List<Slot> released = slots.remove(shuffle);
    context.tally().shuffles().remove(shuffle);
    // A worker that knows nothing of the shuffle may have offloaded some before a restart.
    CompletableFuture<Boolean> clean = CompletableFuture.completedFuture(!released.isEmpty());
    for (Slot slot : released) {
      pushes.close(slot);
      slot.segments().forEach(tiers.holdings()::remove);
      storeCopies.forget(slot.id());
      clean = clean.thenCombine(tiers.offloader().delete(slot), Boolean::logicalAnd);
    }
    return clean.thenApply(all -> ReleaseResponse.newBuilder().setStoreClean(all).build());
  }

  private WorkerReport report() {
    return identity.toBuilder()
        .setAcceptsSlots(!isClosing() && tiers.hasRoom())
        .addAllCrowdedBy(!isClosing() && tiers.isCrowded() ? tiers.tenants().heaviest() : List.of())
        .setDraining(draining)
        .setLeaving(leaving)
        .setSlots(slots.count())
        .setMemoryBytes(context.pool().used())
        .setDiskBytes(tiers.disks().used())
        .setUsableBytes(tiers.disks().usable())
        .setUnoffloadedBytes(slots.all().stream().mapToLong(Slot::unoffloadedBytes).sum())
        .addAllUsableByDisk(tiers.disks().usableByDisk())
        .setFlushMicros(tiers.disks().flushMicros())
        .setFetchMicros(reads.fetchMicros())
        .setFinishedSlots(slots.finished())
        .setFinishedSlotBytes(slots.finishedBytes())
        .setPushedBytes(pushes.pushedBytes())
        .setOffloadedBytes(tiers.offloader().offloadedBytes())
        .setServedBytes(reads.servedBytes())
        .setFetchedFromStoreBytes(storeCopies.fetchedBytes())
        .build();
  }

  private void tick() {
    if (!stopped) {
      context.platform().scheduler().schedule(TICK, () -> owner.execute(this::tick));
      tiers.tick();
      storeCopies.tick();
      succession.tick();
    }
  }

  private void onFreed() {
    if (tiers.gate().wanted() > 0) {
      owner.wake();
    }
  }

  /** After each step: starts whatever the state now calls for. */
  private void settle() {
    if (stopped) {
      return;
    }
    if (tiers.disks().isAnyInService()) {
      wasInService = true;
    } else if (wasInService) {
      wasInService = false;
      slots.all().forEach(pushes::close);
    }
    tiers.settle(isClosing());
    if (leaving && tiers.isDrained()) {
      drained.complete(null);
    }
  }
}
