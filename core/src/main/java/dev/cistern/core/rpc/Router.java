package dev.cistern.core.rpc;

import com.google.protobuf.MessageLite;
import dev.cistern.core.model.CisternException;
import dev.cistern.core.wire.ApplicationId;
import dev.cistern.core.wire.ErrorCode;
import io.netty.buffer.ByteBuf;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** Hands requests to their handlers, once it has checked that the caller may make them. */
public final class Router {
  private final Map<Integer, Route<?, ?>> routes = new HashMap<>();

  /** Runs on a network thread, so must not block. It may throw, or fail its future. */
  public interface Handler<Q extends MessageLite, R extends MessageLite> {
    /** The body is only lent: retain it to keep it past the return. */
    CompletableFuture<Answer<R>> handle(Q request, ByteBuf body);
  }

  /** Adds a route, before the router is in use. */
  public <Q extends MessageLite, R extends MessageLite> Router onData(
      Rpc<Q, R> rpc, Handler<Q, R> handler) {
    routes.put(rpc.id(), new Route<>(rpc, handler));
    return this;
  }

  /** Adds a route that has no bodies. */
  public <Q extends MessageLite, R extends MessageLite> Router on(
      Rpc<Q, R> rpc, Function<Q, CompletableFuture<R>> handler) {
    return onData(rpc, (request, body) -> handler.apply(request).thenApply(Answer::of));
  }

  /** Takes over the body, and never throws. */
  public CompletableFuture<? extends Answer<?>> dispatch(
      Principal caller, int rpcId, byte[] request, ByteBuf body) {
    try {
      Route<?, ?> route = routes.get(rpcId);
      if (route == null) {
        throw new CisternException(
            ErrorCode.INVALID, "This is the wrong kind of server for call " + rpcId);
      }
      return route.dispatch(caller, request, body);
    } catch (RuntimeException e) {
      return CompletableFuture.failedFuture(e);
    } finally {
      body.release();
    }
  }

  private record Route<Q extends MessageLite, R extends MessageLite>(
      Rpc<Q, R> rpc, Handler<Q, R> handler) {
    CompletableFuture<Answer<R>> dispatch(Principal caller, byte[] bytes, ByteBuf body) {
      Q request = Rpc.parse(rpc.requests(), bytes);
      Function<Q, ApplicationId> owner = rpc.owner();
      if (caller instanceof Principal.Application application
          && (owner == null || !owner.apply(request).equals(application.id()))) {
        throw new CisternException(ErrorCode.DENIED, "An application may reach only its own data");
      }
      return handler.handle(request, body);
    }
  }
}
