package dev.cistern.core.rpc;

import static java.time.Duration.ofSeconds;

import dev.cistern.core.rpc.Rpc.Lane;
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
import dev.cistern.core.wire.Ticket;

/** What the leading coordinator answers. The others fail with {@code NOT_LEADER}. */
public final class CoordinatorRpcs {
  /** Starts a lease. Fails with {@code RELEASED} for an application that has ended. */
  public static final Rpc<RegisterRequest, Lease> REGISTER =
      new Rpc<>(
          1,
          Lane.CONTROL,
          ofSeconds(10),
          RegisterRequest.parser(),
          Lease.parser(),
          RegisterRequest::getApplication);

  /** Fails with {@code RELEASED} once the lease has expired. */
  public static final Rpc<RenewRequest, Lease> RENEW =
      new Rpc<>(
          2,
          Lane.CONTROL,
          ofSeconds(10),
          RenewRequest.parser(),
          Lease.parser(),
          RenewRequest::getApplication);

  /** Frees all that the application holds. */
  public static final Rpc<ApplicationId, Empty> END =
      new Rpc<>(
          3,
          Lane.CONTROL,
          ofSeconds(10),
          ApplicationId.parser(),
          Empty.parser(),
          application -> application);

  /** Chooses workers for new slots. */
  public static final Rpc<AllocateRequest, Allocation> ALLOCATE =
      new Rpc<>(
          4,
          Lane.CONTROL,
          ofSeconds(10),
          AllocateRequest.parser(),
          Allocation.parser(),
          AllocateRequest::getApplication);

  /** The first one makes a worker known. */
  public static final Rpc<Heartbeat, HeartbeatResponse> HEARTBEAT =
      new Rpc<>(
          5, Lane.CONTROL, ofSeconds(10), Heartbeat.parser(), HeartbeatResponse.parser(), null);

  /** The cluster as of each worker's last heartbeat. */
  public static final Rpc<Empty, ClusterStatus> STATUS =
      new Rpc<>(6, Lane.CONTROL, ofSeconds(10), Empty.parser(), ClusterStatus.parser(), null);

  /**
   * For tenants alone: registers an application and issues its token. The request's id only seeds
   * the real one, so that a tenant can name no application but its own.
   */
  public static final Rpc<RegisterRequest, Ticket> ENROL =
      new Rpc<>(7, Lane.CONTROL, ofSeconds(10), RegisterRequest.parser(), Ticket.parser(), null);

  private CoordinatorRpcs() {}
}
