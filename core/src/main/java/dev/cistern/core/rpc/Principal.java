package dev.cistern.core.rpc;

import dev.cistern.core.wire.ApplicationId;

/** Who is on the other end of a connection. */
public sealed interface Principal {
  /** A coordinator, a worker, or their operator. */
  record Server() implements Principal {}

  /** One application, which reaches only its own data. */
  record Application(ApplicationId id) implements Principal {}
}
