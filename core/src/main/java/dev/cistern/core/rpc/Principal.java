package dev.cistern.core.rpc;

import dev.cistern.core.wire.ApplicationId;

/** Who is on the other end of a connection. */
public sealed interface Principal {
  /** A coordinator, a worker, or their operator. */
  record Server() implements Principal {}

  /**
   * The holder of one of a tenant's secrets, who can only start applications. The secret may have
   * been revoked since: only the leading coordinator can tell.
   */
  record Tenant(String name, long key) implements Principal {}

  /** One application, which reaches only its own data. */
  record Application(ApplicationId id) implements Principal {}
}
