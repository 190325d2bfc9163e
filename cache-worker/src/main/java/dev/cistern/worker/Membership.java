package dev.cistern.worker;

import dev.cistern.core.model.CisternException;
import dev.cistern.core.rpc.CoordinatorRpcs;
import dev.cistern.core.rpc.LeaderClient;
import dev.cistern.core.settings.SettingException;
import dev.cistern.core.time.Scheduler;
import dev.cistern.core.wire.ErrorCode;
import dev.cistern.core.wire.HeartbeatResponse;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reports to the leading coordinator, and passes on what it orders. An outage changes nothing. */
public final class Membership {
  private static final Logger LOG = LoggerFactory.getLogger(Membership.class);
  // Short, since a new leader places no slot on a worker that it has not heard from.
  private static final Duration RETRY_PAUSE = Duration.ofMillis(200);

  private final Cache cache;
  private final LeaderClient leader;
  private final Scheduler scheduler;
  private final CompletableFuture<Void> joined = new CompletableFuture<>();
  private volatile boolean stopped;
  private volatile boolean warned;

  private Membership(Cache cache, LeaderClient leader, Scheduler scheduler) {
    this.cache = cache;
    this.leader = leader;
    this.scheduler = scheduler;
  }

  public static Membership start(Cache cache, LeaderClient leader, Scheduler scheduler) {
    Membership membership = new Membership(cache, leader, scheduler);
    membership.keepBeating();
    return membership;
  }

  /** Completes at the first answer, or fails with a {@link SettingException} if it is a refusal. */
  public CompletableFuture<Void> joined() {
    return joined;
  }

  /** Reports now, out of turn. */
  public CompletableFuture<HeartbeatResponse> beat() {
    return cache.heartbeat().thenCompose(beat -> leader.call(CoordinatorRpcs.HEARTBEAT, beat));
  }

  public void stop() {
    stopped = true;
  }

  private void keepBeating() {
    if (!stopped) {
      beat()
          .handle(
              (orders, error) -> error == null ? obey(orders) : fail(CisternException.of(error)))
          .thenAccept(pause -> scheduler.schedule(pause, this::keepBeating));
    }
  }

  private Duration obey(HeartbeatResponse orders) {
    if (joined.complete(null) || warned) {
      LOG.info("Reporting to the leader of epoch {}", orders.getEpoch());
    }
    warned = false;
    cache.obey(orders);
    return Duration.ofMillis(orders.getBeatEveryMillis());
  }

  private Duration fail(CisternException failure) {
    boolean refused = failure.code() == ErrorCode.DENIED || failure.code() == ErrorCode.INVALID;
    if (refused
        && joined.completeExceptionally(new SettingException(failure.getMessage(), failure))) {
      stop();
    } else if (!warned && !stopped) {
      warned = true;
      LOG.warn(
          "No leader answers at the setting coordinators; still trying: {}", failure.getMessage());
    }
    return RETRY_PAUSE;
  }
}
