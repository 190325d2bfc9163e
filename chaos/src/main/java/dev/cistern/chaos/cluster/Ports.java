package dev.cistern.chaos.cluster;

import dev.cistern.core.model.Addresses;
import dev.cistern.core.wire.Address;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;

/** Ports below those that the system hands out, which it could reuse while a server is down. */
final class Ports {
  private static final AtomicInteger NEXT = new AtomicInteger(new Random().nextInt(12_000, 31_000));

  private Ports() {}

  static Address next() {
    while (true) {
      int port = NEXT.getAndIncrement();
      try (ServerSocket free = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
        return Addresses.of("127.0.0.1", free.getLocalPort());
      } catch (IOException taken) {
        // Somebody else listens there.
      }
    }
  }
}
