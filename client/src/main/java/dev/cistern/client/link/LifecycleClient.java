package dev.cistern.client.link;

import com.google.protobuf.MessageLite;
import dev.cistern.core.rpc.Rpc;
import dev.cistern.core.wire.Address;
import dev.cistern.core.wire.ErrorCode;
import java.util.concurrent.CompletableFuture;

/** A task's calls to its lifecycle manager. */
public record LifecycleClient(Links links, Address manager) {
  /** Repeats the call while the manager cannot be reached. */
  public <Q extends MessageLite, R extends MessageLite> CompletableFuture<R> call(
      Rpc<Q, R> rpc, Q request) {
    return links.retrying(ErrorCode.UNREACHABLE).run(() -> tell(rpc, request));
  }

  /** One try, for news that may get lost. */
  public <Q extends MessageLite, R extends MessageLite> CompletableFuture<R> tell(
      Rpc<Q, R> rpc, Q request) {
    return links.network().call(manager, rpc, request);
  }
}
