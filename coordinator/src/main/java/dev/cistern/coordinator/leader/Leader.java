package dev.cistern.coordinator.leader;

import static dev.cistern.core.wire.ErrorCode.DENIED;
import static dev.cistern.core.wire.ErrorCode.INVALID;

import dev.cistern.core.model.CisternException;
import dev.cistern.core.time.Scheduler;
import dev.cistern.core.wire.Address;
import dev.cistern.core.wire.AllocateRequest;
import dev.cistern.core.wire.Allocation;
import dev.cistern.core.wire.ApplicationId;
import dev.cistern.core.wire.ClusterStatus;
import dev.cistern.core.wire.Empty;
import dev.cistern.core.wire.Heartbeat;
import dev.cistern.core.wire.HeartbeatResponse;
import dev.cistern.core.wire.Lease;
import dev.cistern.core.wire.RegisterRequest;
import dev.cistern.core.wire.RenewRequest;
import dev.cistern.core.wire.ShuffleKey;
import java.util.concurrent.CompletableFuture;

/**
 * Answers the coordinator's calls for one term. Thread-safe: its lock guards all of the term's
 * state, and nothing blocks under it. A call that needs no write is answered on the caller's
 * thread.
 */
public final class Leader {
  private final Address address;
  private final Policy policy;
  private final Ledger ledger;
  private final Sweeper sweeper;
  private final Scheduler scheduler;
  private final TermClock clock = new TermClock();
  private final Applications applications;
  private final ReleasedShuffles released = new ReleasedShuffles(clock);
  private final Workers workers;
  private final Placer placer = new Placer();
  private boolean stopped;

  private Leader(
      Address address, Policy policy, Ledger ledger, Sweeper sweeper, Scheduler scheduler) {
    this.address = address;
    this.policy = policy;
    this.ledger = ledger;
    this.sweeper = sweeper;
    this.scheduler = scheduler;
    applications = new Applications(policy.lease(), ledger, sweeper, clock, this::locked);
    workers = new Workers(policy, clock);
  }

  /** Gives every application a whole lease, and resumes the sweeps of those that have ended. */
  public static Leader start(
      Address address, Policy policy, Ledger ledger, Sweeper sweeper, Scheduler scheduler) {
    Leader leader = new Leader(address, policy, ledger, sweeper, scheduler);
    leader.locked(leader.applications::resume);
    scheduler.schedule(TermClock.TICK, leader::tick);
    return leader;
  }

  synchronized void stop() {
    stopped = true;
    sweeper.stop();
  }

  synchronized CompletableFuture<Lease> register(RegisterRequest request) {
    return applications
        .register(request.getApplication(), request.getName())
        .thenApplyAsync(live -> lease(), this::locked);
  }

  synchronized CompletableFuture<Lease> renew(RenewRequest request) {
    for (ShuffleKey shuffle : request.getSweepList()) {
      if (!shuffle.getApplication().equals(request.getApplication())) {
        throw new CisternException(DENIED, "An application may sweep only its own shuffles");
      }
    }
    return applications
        .renew(request.getApplication())
        .thenApplyAsync(
            live -> {
              for (ShuffleKey shuffle : request.getSweepList()) {
                if (released.add(shuffle)) {
                  sweeper.sweep(shuffle);
                }
              }
              return lease();
            },
            this::locked);
  }

  synchronized CompletableFuture<Empty> end(ApplicationId application) {
    return applications.end(application).thenApply(ended -> Empty.getDefaultInstance());
  }

  synchronized CompletableFuture<Allocation> allocate(AllocateRequest request) {
    if (request.getSlots() == 0 || request.getCopies() < 1 || request.getCopies() > 2) {
      throw new CisternException(
          INVALID, "An allocation needs at least one slot, and 1 or 2 copies");
    }
    return applications
        .renew(request.getApplication())
        .thenApplyAsync(
            live ->
                Allocation.newBuilder()
                    .setEpoch(ledger.epoch())
                    .addAllPlacements(placer.place(workers.withRoom(request.getCopies()), request))
                    .build(),
            this::locked);
  }

  synchronized CompletableFuture<HeartbeatResponse> heartbeat(Heartbeat heartbeat) {
    workers.hear(heartbeat.getReport());
    return applications
        .endedAmong(heartbeat.getApplicationsList())
        .thenApplyAsync(
            ended ->
                HeartbeatResponse.newBuilder()
                    .setEpoch(ledger.epoch())
                    .setBeatEveryMillis(policy.beatEveryMillis())
                    .addAllEnded(ended)
                    .addAllReleased(released.of(heartbeat.getApplicationsList()))
                    .build(),
            this::locked);
  }

  synchronized ClusterStatus status() {
    return ClusterStatus.newBuilder()
        .setEpoch(ledger.epoch())
        .setLeader(address)
        .addAllWorkers(workers.reports())
        .addAllApplications(applications.live())
        .build();
  }

  private Lease lease() {
    return Lease.newBuilder()
        .setEpoch(ledger.epoch())
        .setRenewEveryMillis(policy.renewEveryMillis())
        .setStore(policy.store())
        .addAllWorkers(workers.staying())
        .build();
  }

  private synchronized void tick() {
    if (!stopped) {
      scheduler.schedule(TermClock.TICK, this::tick);
      clock.tick();
      workers.expire();
      released.expire();
      applications.expire();
    }
  }

  /** An executor with no thread: it takes the lock and runs the step where it is. */
  private synchronized void locked(Runnable step) {
    step.run();
  }
}
