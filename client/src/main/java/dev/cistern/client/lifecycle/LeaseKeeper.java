package dev.cistern.client.lifecycle;

import dev.cistern.client.link.Links;
import dev.cistern.core.model.CisternException;
import dev.cistern.core.rpc.CoordinatorRpcs;
import dev.cistern.core.rpc.LeaderClient;
import dev.cistern.core.time.Retries;
import dev.cistern.core.time.Scheduler;
import dev.cistern.core.wire.Address;
import dev.cistern.core.wire.ErrorCode;
import dev.cistern.core.wire.Lease;
import dev.cistern.core.wire.RegisterRequest;
import dev.cistern.core.wire.RenewRequest;
import dev.cistern.core.wire.ShuffleKey;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Renews the application's lease, and with it what is known of the cluster. */
public final class LeaseKeeper {
  private static final Logger LOG = LoggerFactory.getLogger(LeaseKeeper.class);
  // Long enough for an election. Coordinators that do not answer at all get no second try.
  private static final Duration ELECTION = Duration.ofSeconds(20);
  private static final int MAX_SWEEPS_PER_RENEWAL = 1000;

  private final Links links;
  private final LeaderClient leader;
  private final Set<ShuffleKey> toSweep = new LinkedHashSet<>();
  private final Set<ShuffleKey> open = new HashSet<>();
  private volatile Lease lease;
  private volatile @Nullable CisternException trouble;
  private boolean ended;

  private LeaseKeeper(Links links, LeaderClient leader, Lease lease) {
    this.links = links;
    this.leader = leader;
    this.lease = lease;
  }

  public static CompletableFuture<LeaseKeeper> register(
      Links links, LeaderClient leader, String name) {
    return register(links, leader, RegisterRequest.newBuilder().setName(name).build());
  }

  public static CompletableFuture<LeaseKeeper> register(
      Links links, LeaderClient leader, RegisterRequest details) {
    RegisterRequest request = details.toBuilder().setApplication(links.application()).build();
    return throughElections(links.scheduler())
        .run(() -> leader.call(CoordinatorRpcs.REGISTER, request))
        .thenApply(
            lease -> {
              LeaseKeeper keeper = new LeaseKeeper(links, leader, lease);
              keeper.scheduleRenewal();
              return keeper;
            });
  }

  Lease lease() {
    return lease;
  }

  LeaderClient leader() {
    return leader;
  }

  /** Whether the last renewal found no leader. */
  boolean isCutOff() {
    return trouble != null && trouble.code() != ErrorCode.RELEASED;
  }

  boolean hasExpired() {
    CisternException last = trouble;
    return last != null && last.code() == ErrorCode.RELEASED;
  }

  /** Counts the shuffle against the quota, and returns how many do. */
  int opened(ShuffleKey shuffle) {
    open.add(shuffle);
    return open.size();
  }

  int openShuffles() {
    return open.size();
  }

  void closed(ShuffleKey shuffle) {
    open.remove(shuffle);
  }

  /** Leaves it to the coordinator to finish the release of a shuffle. */
  void sweep(ShuffleKey shuffle) {
    toSweep.add(shuffle);
  }

  CompletableFuture<Void> end() {
    ended = true;
    return throughElections(links.scheduler())
        .run(() -> leader.call(CoordinatorRpcs.END, links.application()))
        .thenRun(() -> {});
  }

  public static Retries throughElections(Scheduler scheduler) {
    return new Retries(scheduler, ELECTION, Set.of(ErrorCode.NOT_LEADER));
  }

  /** A new leader has yet to hear from some workers, so its first list only adds to the old one. */
  private Lease merged(Lease renewed) {
    if (renewed.getEpoch() == lease.getEpoch()) {
      return renewed;
    }
    Set<Address> workers = new LinkedHashSet<>(renewed.getWorkersList());
    workers.addAll(lease.getWorkersList());
    List<Address> stillBarred = new ArrayList<>(lease.getBarredList());
    stillBarred.removeAll(renewed.getWorkersList());
    return renewed.toBuilder()
        .clearWorkers()
        .addAllWorkers(workers)
        .addAllBarred(stillBarred)
        .build();
  }

  private void scheduleRenewal() {
    links.scheduler().schedule(Duration.ofMillis(lease.getRenewEveryMillis()), this::renew);
  }

  private void renew() {
    if (ended) {
      return;
    }
    RenewRequest request =
        RenewRequest.newBuilder()
            .setApplication(links.application())
            .setOpenShuffles(open.size())
            .addAllSweep(toSweep.stream().limit(MAX_SWEEPS_PER_RENEWAL).toList())
            .build();
    leader
        .call(CoordinatorRpcs.RENEW, request)
        .whenCompleteAsync(
            (renewed, error) -> {
              if (error == null) {
                lease = merged(renewed);
                trouble = null;
                request.getSweepList().forEach(toSweep::remove);
              } else {
                note(CisternException.of(error));
              }
              scheduleRenewal();
            },
            links.owner());
  }

  private void note(CisternException failure) {
    if (!ended && (trouble == null || trouble.code() != failure.code())) {
      LOG.warn("Could not renew the application's lease: {}", failure.getMessage());
    }
    trouble = failure;
  }
}
