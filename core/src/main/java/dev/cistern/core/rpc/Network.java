package dev.cistern.core.rpc;

import com.google.protobuf.MessageLite;
import dev.cistern.core.wire.Address;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.concurrent.CompletableFuture;

/**
 * Makes calls. Never blocks or throws: each future completes exactly once, in bounded time, and
 * fails only with a {@link dev.cistern.core.model.CisternException}. What depends on it may run on
 * a network thread, and must not block.
 *
 * <p>Calls made one after the other to the same address and lane arrive in that order, if at all.
 */
public interface Network {
  /** Takes over the request's body. The caller must release the reply's, so must not cancel. */
  <Q extends MessageLite, R extends MessageLite> CompletableFuture<Reply<R>> send(
      Address to, Rpc<Q, R> rpc, Q request, ByteBuf body);

  /** A call whose reply has no body. */
  default <Q extends MessageLite, R extends MessageLite> CompletableFuture<R> call(
      Address to, Rpc<Q, R> rpc, Q request, ByteBuf body) {
    return send(to, rpc, request, body)
        .thenApply(
            reply -> {
              reply.body().release();
              return reply.message();
            });
  }

  default <Q extends MessageLite, R extends MessageLite> CompletableFuture<R> call(
      Address to, Rpc<Q, R> rpc, Q request) {
    return call(to, rpc, request, Unpooled.EMPTY_BUFFER);
  }
}
