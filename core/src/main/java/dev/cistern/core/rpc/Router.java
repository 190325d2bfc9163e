package dev.cistern.core.rpc;

import com.google.protobuf.MessageLite;
import dev.cistern.core.model.CisternException;
import dev.cistern.core.wire.ApplicationId;
import dev.cistern.core.wire.ErrorCode;
import io.netty.buffer.ByteBuf;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.Function;

/** Hands requests to their handlers, once it has checked that the caller may make them. */
public final class Router {
  private final Map<Integer, Route> routes = new HashMap<>();
  private Instruments instruments = Instruments.NONE;

  /** Runs on a network thread, so must not block. It may throw, or fail its future. */
  public interface Handler<Q extends MessageLite, R extends MessageLite> {
    /** The body is only lent: retain it to keep it past the return. */
    CompletableFuture<Answer<R>> handle(Q request, ByteBuf body);
  }

  /** Adds a route, before the router is in use. */
  public <Q extends MessageLite, R extends MessageLite> Router onData(
      Rpc<Q, R> rpc, Handler<Q, R> handler) {
    routes.put(
        rpc.id(),
        (caller, bytes, body) -> {
          Q request = Rpc.parse(rpc.requests(), bytes);
          authorize(caller, rpc, request);
          return instruments.watch(rpc, request, () -> handler.handle(request, body));
        });
    return this;
  }

  /** Adds a route for tenants alone. They are refused on all the others. */
  public <Q extends MessageLite, R extends MessageLite> Router onTenant(
      Rpc<Q, R> rpc, BiFunction<Principal.Tenant, Q, CompletableFuture<R>> handler) {
    routes.put(
        rpc.id(),
        (caller, bytes, body) -> {
          if (!(caller instanceof Principal.Tenant tenant)) {
            throw new CisternException(ErrorCode.DENIED, "This call needs a tenant's secret");
          }
          return handler.apply(tenant, Rpc.parse(rpc.requests(), bytes)).thenApply(Answer::of);
        });
    return this;
  }

  /** Adds a route that has no bodies. */
  public <Q extends MessageLite, R extends MessageLite> Router on(
      Rpc<Q, R> rpc, Function<Q, CompletableFuture<R>> handler) {
    return onData(rpc, (request, body) -> handler.apply(request).thenApply(Answer::of));
  }

  /** Has the calls measured, from before the router is in use. */
  public Router watchedBy(Instruments instruments) {
    this.instruments = instruments;
    return this;
  }

  /** Takes over the body, and never throws. */
  public CompletableFuture<? extends Answer<?>> dispatch(
      Principal caller, int rpcId, byte[] request, ByteBuf body) {
    try {
      Route route = routes.get(rpcId);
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

  private static <Q extends MessageLite> void authorize(
      Principal caller, Rpc<Q, ?> rpc, Q request) {
    if (caller instanceof Principal.Tenant) {
      throw new CisternException(ErrorCode.DENIED, "A tenant's secret can only start applications");
    }
    Function<Q, ApplicationId> owner = rpc.owner();
    if (caller instanceof Principal.Application application
        && (owner == null || !owner.apply(request).equals(application.id()))) {
      throw new CisternException(ErrorCode.DENIED, "An application may reach only its own data");
    }
  }

  private interface Route {
    CompletableFuture<? extends Answer<?>> dispatch(Principal caller, byte[] request, ByteBuf body);
  }
}
