package dev.cistern.testkit;

import java.io.IOException;

/** One way of running MinIO. Its port and data last until it is closed. */
interface MinioServer {
  /** Starts the server, and returns once the probe passes. */
  void start(Processes.Probe ready) throws IOException;

  /** Sends STOP, CONT or TERM. */
  void signal(String name) throws IOException;

  void kill();

  void close();
}
