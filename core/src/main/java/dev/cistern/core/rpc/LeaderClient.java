package dev.cistern.core.rpc;

import com.google.protobuf.MessageLite;
import dev.cistern.core.model.CisternException;
import dev.cistern.core.wire.Address;
import dev.cistern.core.wire.ErrorCode;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Calls whichever coordinator leads. Thread-safe. */
public final class LeaderClient {
  private final Network network;
  private final List<Address> coordinators;
  private volatile int preferred;

  public LeaderClient(Network network, List<Address> coordinators) {
    this.network = network;
    this.coordinators = List.copyOf(coordinators);
  }

  /**
   * Tries each coordinator once. Fails with {@code NOT_LEADER} if some answered but none leads, and
   * with {@code UNREACHABLE} if none answered.
   */
  public <Q extends MessageLite, R extends MessageLite> CompletableFuture<R> call(
      Rpc<Q, R> rpc, Q request) {
    return call(rpc, request, preferred, coordinators.size(), null);
  }

  private <Q extends MessageLite, R extends MessageLite> CompletableFuture<R> call(
      Rpc<Q, R> rpc, Q request, int index, int left, @Nullable CisternException follower) {
    return network
        .call(coordinators.get(index), rpc, request)
        .thenApply(
            response -> {
              preferred = index;
              return response;
            })
        .exceptionallyCompose(
            error -> {
              CisternException failure = CisternException.of(error);
              boolean follows = failure.code() == ErrorCode.NOT_LEADER;
              if (!follows && failure.code() != ErrorCode.UNREACHABLE) {
                return CompletableFuture.failedFuture(failure);
              }
              int next = (index + 1) % coordinators.size();
              if (preferred == index) {
                preferred = next;
              }
              return left > 1
                  ? call(rpc, request, next, left - 1, follows ? failure : follower)
                  : CompletableFuture.failedFuture(follower == null ? failure : follower);
            });
  }
}
