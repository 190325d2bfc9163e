package dev.cistern.testkit.flink;

import java.util.Map;

/** Keeps all of Flink's ports off the network. */
final class Loopback {
  static final String HOST = "127.0.0.1";
  static final Map<String, String> SETTINGS =
      Map.of(
          "jobmanager.rpc.address", HOST,
          "jobmanager.bind-host", HOST,
          "taskmanager.host", HOST,
          "taskmanager.bind-host", HOST,
          "rest.address", HOST,
          "rest.bind-address", HOST,
          "rest.bind-port", "0",
          "pekko.ask.timeout", "2 min");

  private Loopback() {}
}
