package dev.cistern.core.rpc;

import com.google.protobuf.MessageLite;
import dev.cistern.core.store.Store;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Measures a server from the outside, so that it needs no metrics library. */
public interface Instruments {
  Instruments NONE = new Instruments() {};

  /** The store that the server is to use in place of this one. */
  default Store watch(Store store) {
    return store;
  }

  /** Runs the handler of a permitted call, on a network thread, and passes on its outcome. */
  default <T> CompletableFuture<T> watch(
      Rpc<?, ?> rpc, MessageLite request, Supplier<CompletableFuture<T>> handler) {
    return handler.get();
  }
}
