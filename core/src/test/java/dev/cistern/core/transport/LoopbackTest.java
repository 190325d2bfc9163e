package dev.cistern.core.transport;

import java.net.BindException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** Gives each test a fresh server. */
abstract class LoopbackTest {
  Loopback net;

  @BeforeEach
  final void start() throws BindException {
    net = new Loopback();
  }

  @AfterEach
  final void stop() {
    net.close();
  }
}
