package dev.cistern.client.link;

import dev.cistern.client.ClientConfig;
import dev.cistern.core.memory.BufferPool;
import dev.cistern.core.rpc.Network;
import dev.cistern.core.time.Retries;
import dev.cistern.core.time.Scheduler;
import dev.cistern.core.wire.ApplicationId;
import dev.cistern.core.wire.ErrorCode;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.Executor;

/**
 * All that client logic knows of the world, so that a simulation can replace it.
 *
 * @param blocking for work that may wait, such as calls to the store
 */
public record Links(
    ApplicationId application,
    ClientConfig config,
    Network network,
    Scheduler scheduler,
    Executor blocking,
    BufferPool pool,
    StoreAccess store) {

  /** The scheduler's thread, which owns all of the lifecycle manager's state. */
  public Executor owner() {
    return task -> scheduler.schedule(Duration.ZERO, task);
  }

  /** Retries these failures until the configured timeout. */
  public Retries retrying(ErrorCode... codes) {
    return new Retries(scheduler, config.timeout(), Set.of(codes));
  }
}
