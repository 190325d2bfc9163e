package dev.cistern.core.transport;

import dev.cistern.core.model.CisternException;
import dev.cistern.core.rpc.Principal;
import dev.cistern.core.wire.ErrorCode;
import io.netty.buffer.ByteBuf;
import java.util.concurrent.CompletableFuture;

/** Finds memory for a body before it is received. This is where back-pressure starts. */
public interface Admission {
  /** For servers whose calls have no bodies. */
  Admission NO_BODIES =
      length ->
          CompletableFuture.failedFuture(
              new CisternException(ErrorCode.INVALID, "This server takes no data"));

  /**
   * An empty buffer with room for so many bytes. The connection is not read while this is pending,
   * so it must complete in bounded time. On failure the body is skipped, and the call fails alike.
   */
  CompletableFuture<ByteBuf> admit(int length);

  /** The admission for one connection, for servers that treat callers differently. */
  default Admission of(Principal caller) {
    return this;
  }
}
