package dev.cistern.it.tenancy;

import dev.cistern.core.model.CisternException;
import dev.cistern.core.rpc.Network;
import dev.cistern.core.rpc.Rpc;
import dev.cistern.core.transport.Credential;
import dev.cistern.core.transport.NettyNetwork;
import dev.cistern.core.transport.Tls;
import dev.cistern.core.wire.Address;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** Makes single calls, as a client that ignores the plug-in's own rules would. */
final class Caller implements AutoCloseable {
  private final NettyNetwork network;

  Caller(Credential credential, Tls tls) {
    network = new NettyNetwork(credential, tls);
  }

  /** By reflection, since the packaged jar renames the protobuf types in the method's signature. */
  Object call(Address to, Rpc<?, ?> rpc, Object request) {
    Method call =
        Arrays.stream(Network.class.getMethods())
            .filter(method -> method.getName().equals("call") && method.getParameterCount() == 3)
            .findFirst()
            .orElseThrow();
    try {
      return ((CompletableFuture<?>) call.invoke(network, to, rpc, request)).join();
    } catch (ReflectiveOperationException | CompletionException e) {
      throw CisternException.of(e);
    }
  }

  @Override
  public void close() {
    network.close();
  }
}
