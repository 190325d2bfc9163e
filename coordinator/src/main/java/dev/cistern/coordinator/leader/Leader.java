package dev.cistern.coordinator.leader;

import static dev.cistern.core.wire.ErrorCode.DENIED;
import static dev.cistern.core.wire.ErrorCode.INVALID;

import dev.cistern.coordinator.rules.Entitlement;
import dev.cistern.coordinator.rules.Rulebook;
import dev.cistern.core.model.CisternException;
import dev.cistern.core.model.Ids;
import dev.cistern.core.rpc.Principal;
import dev.cistern.core.tenancy.Names;
import dev.cistern.core.tenancy.TagQuery;
import dev.cistern.core.time.Scheduler;
import dev.cistern.core.transport.Tickets;
import dev.cistern.core.wire.Address;
import dev.cistern.core.wire.AllocateRequest;
import dev.cistern.core.wire.Allocation;
import dev.cistern.core.wire.ApplicationId;
import dev.cistern.core.wire.ClusterStatus;
import dev.cistern.core.wire.Empty;
import dev.cistern.core.wire.Heartbeat;
import dev.cistern.core.wire.HeartbeatResponse;
import dev.cistern.core.wire.Lease;
import dev.cistern.core.wire.LossReport;
import dev.cistern.core.wire.RegisterRequest;
import dev.cistern.core.wire.Registration;
import dev.cistern.core.wire.RenewRequest;
import dev.cistern.core.wire.ShuffleKey;
import dev.cistern.core.wire.Ticket;
import dev.cistern.core.wire.WorkerRule;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.slf4j.LoggerFactory;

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
  private final Accounts accounts = new Accounts();
  private final Administration administration;
  private boolean stopped;

  private Leader(
      Address address, Policy policy, Ledger ledger, Sweeper sweeper, Scheduler scheduler) {
    this.address = address;
    this.policy = policy;
    this.ledger = ledger;
    this.sweeper = sweeper;
    this.scheduler = scheduler;
    applications = new Applications(policy.lease(), ledger, sweeper, accounts, clock, this::locked);
    workers = new Workers(policy, clock);
    administration = new Administration(policy, ledger, workers, applications, this::locked);
  }

  /** Gives every application a whole lease, and resumes the sweeps of those that have ended. */
  public static Leader start(
      Address address, Policy policy, Ledger ledger, Sweeper sweeper, Scheduler scheduler) {
    Leader leader = new Leader(address, policy, ledger, sweeper, scheduler);
    leader.locked(leader.applications::resume);
    leader.locked(leader.administration::endRevoked);
    scheduler.schedule(TermClock.TICK, leader::tick);
    return leader;
  }

  synchronized void stop() {
    stopped = true;
    sweeper.stop();
  }

  synchronized CompletableFuture<Lease> register(RegisterRequest request) {
    if (!Tickets.isIssued(request.getApplication())) {
      applications.register(request, Names.DEFAULT_TENANT);
    }
    return applications.serve(request.getApplication(), this::lease);
  }

  synchronized CompletableFuture<Ticket> enrol(
      Principal.Tenant tenant, RegisterRequest request, Ticket ticket) {
    if (!rules().keys(tenant.name()).contains(tenant.key())) {
      throw new CisternException(
          DENIED, "This secret of tenant " + tenant.name() + " has been rotated or revoked");
    }
    applications.register(
        request.toBuilder().setApplication(ticket.getApplication()).build(), tenant.name());
    return applications.serve(ticket.getApplication(), owner -> ticket);
  }

  synchronized CompletableFuture<Lease> renew(RenewRequest request) {
    for (ShuffleKey shuffle : request.getSweepList()) {
      if (!shuffle.getApplication().equals(request.getApplication())) {
        throw new CisternException(DENIED, "An application may sweep only its own shuffles");
      }
    }
    return applications.serve(
        request.getApplication(),
        owner -> {
          accounts.countShuffles(request.getApplication(), request.getOpenShuffles());
          for (ShuffleKey shuffle : request.getSweepList()) {
            if (released.add(shuffle)) {
              sweeper.sweep(shuffle);
            }
          }
          return lease(owner);
        });
  }

  synchronized CompletableFuture<Empty> end(ApplicationId application) {
    return applications.end(application).thenApply(ended -> Empty.getDefaultInstance());
  }

  synchronized CompletableFuture<Allocation> allocate(AllocateRequest request) {
    if (request.getSlots() == 0 || request.getCopies() < 1 || request.getCopies() > 2) {
      throw new CisternException(
          INVALID, "An allocation needs at least one slot, and 1 or 2 copies");
    }
    return applications.serve(request.getApplication(), owner -> place(owner, request));
  }

  synchronized CompletableFuture<HeartbeatResponse> heartbeat(Heartbeat heartbeat) {
    Address worker = heartbeat.getReport().getAddress();
    workers.hear(heartbeat.getReport(), rules());
    accounts.hear(worker, heartbeat.getHoldingsList());
    return applications
        .endedAmong(heartbeat.getApplicationsList())
        .thenApplyAsync(
            ended ->
                HeartbeatResponse.newBuilder()
                    .setEpoch(ledger.epoch())
                    .setBeatEveryMillis(policy.beatEveryMillis())
                    .addAllEnded(ended)
                    .addAllReleased(released.of(heartbeat.getApplicationsList()))
                    .setDrain(rules().worker(worker).getMode() == WorkerRule.Mode.DRAIN)
                    .addAllStandings(accounts.standings(heartbeat.getApplicationsList(), rules()))
                    .build(),
            this::locked);
  }

  Empty hear(LossReport loss) {
    LoggerFactory.getLogger(Leader.class)
        .warn(
            "Application {} lost the output of {} attempts",
            Ids.text(loss.getApplication()),
            Integer.toUnsignedString(loss.getAttempts()));
    return Empty.getDefaultInstance();
  }

  synchronized ClusterStatus status() {
    return ClusterStatus.newBuilder()
        .setEpoch(ledger.epoch())
        .setLeader(address)
        .addAllWorkers(workers.reports())
        .addAllApplications(applications.live())
        .addAllWorkerStatuses(workers.statuses(rules()))
        .addAllApplicationStatuses(accounts.applications())
        .addAllTenants(accounts.tenants(rules()))
        .setAverageSlotBytes(workers.slotBytes())
        .build();
  }

  synchronized <T> T administer(Function<Administration, T> action) {
    return action.apply(administration);
  }

  private Allocation place(Registration owner, AllocateRequest request) {
    List<Worker> open = workers.withRoom(owner.getTenant(), tagsOf(owner), request.getCopies());
    accounts.admit(request, rules());
    Entitlement entitlement = rules().entitlement(owner);
    return Allocation.newBuilder()
        .setEpoch(ledger.epoch())
        .addAllPlacements(placer.place(open, request, entitlement.strategy(), workers.slotBytes()))
        .build();
  }

  /** An application can narrow its tenant's choice of workers, but not widen it. */
  private TagQuery tagsOf(Registration owner) {
    return rules().entitlement(owner).tags().and(TagQuery.parse(owner.getTags()));
  }

  private Rulebook rules() {
    return administration.rules();
  }

  private Lease lease(Registration owner) {
    return Lease.newBuilder()
        .setEpoch(ledger.epoch())
        .setRenewEveryMillis(policy.renewEveryMillis())
        .setStore(policy.store())
        .addAllWorkers(workers.staying())
        .addAllBarred(workers.barred(tagsOf(owner)))
        .build();
  }

  private synchronized void tick() {
    if (!stopped) {
      scheduler.schedule(TermClock.TICK, this::tick);
      clock.tick();
      workers.expire().forEach(worker -> accounts.hear(worker, List.of()));
      released.expire();
      applications.expire();
    }
  }

  /** An executor with no thread: it takes the lock and runs the step where it is. */
  private synchronized void locked(Runnable step) {
    step.run();
  }
}
