package dev.cistern.core.transport;

import java.io.IOException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** Gives each test a fresh server. */
abstract class LoopbackTest {
  Loopback net;

  @BeforeEach
  final void start() throws Exception {
    net = new Loopback(tls());
  }

  Tls tls() throws IOException {
    return Tls.NONE;
  }

  @AfterEach
  final void stop() {
    net.close();
  }
}
