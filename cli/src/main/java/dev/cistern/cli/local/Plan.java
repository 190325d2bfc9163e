package dev.cistern.cli.local;

import static java.util.stream.Collectors.joining;

import dev.cistern.cli.config.Sources;
import dev.cistern.cli.server.Role;
import dev.cistern.console.HttpEndpoint;
import dev.cistern.core.settings.ClusterSettings;
import dev.cistern.core.settings.Setting;
import dev.cistern.core.settings.SettingException;
import dev.cistern.core.settings.Settings;
import dev.cistern.core.store.Stores;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

/**
 * The settings of a local cluster and of each of its servers.
 *
 * @param shared what all servers have in common, and all that a client needs
 */
record Plan(Settings shared, List<Server> servers) {
  static final String HOST = "127.0.0.1";
  static final String ZOOKEEPER = "zookeeper";

  private static final String DIRS = "worker.dirs";
  private static final List<String> PORTS = List.of("port", "http-port");

  /** These keep the cluster on loopback. */
  private static final List<String> FIXED =
      List.of(ClusterSettings.COORDINATORS.key(), "coordinator.host", "worker.host");

  record Server(Role role, int number, Settings settings) {
    String name() {
      return role.command() + "-" + number;
    }
  }

  /** The user's settings. A real cluster's addresses in the environment are left out. */
  static Map<String, String> given(Map<String, String> options, Map<String, String> environment) {
    for (String key : FIXED) {
      if (options.containsKey(key)) {
        throw new SettingException(key + " cannot be set: a local cluster runs on loopback.");
      }
    }
    Map<String, String> values = new HashMap<>(new Sources().environment(environment));
    FIXED.forEach(values::remove);
    values.remove(ZOOKEEPER);
    values.putAll(options);
    values.values().removeIf(String::isBlank);
    return values;
  }

  static Plan of(Path dir, int coordinators, int workers, Map<String, String> given)
      throws IOException {
    Map<String, String> shared = new HashMap<>(given);
    shared.putIfAbsent(
        Stores.STORE.key(), "file://" + dir.toUri().getRawPath().replaceFirst("/?$", "/store"));
    shared.putIfAbsent("worker.disk-reserve", "64MiB");

    Iterator<Integer> free = freePorts(PORTS.size() * (coordinators + workers)).iterator();
    List<Server> own = new ArrayList<>();
    List<String> addresses = new ArrayList<>();
    for (int number = 1; number <= coordinators; number++) {
      Map<String, String> values = listening(Role.COORDINATOR, number, given, free);
      addresses.add(HOST + ":" + values.get("coordinator.port"));
      own.add(new Server(Role.COORDINATOR, number, Settings.of(values)));
    }
    for (int number = 1; number <= workers; number++) {
      Map<String, String> values = listening(Role.WORKER, number, given, free);
      values.put(DIRS, workerDirs(given.getOrDefault(DIRS, dir.toString()), number));
      own.add(new Server(Role.WORKER, number, Settings.of(values)));
    }
    shared.put(ClusterSettings.COORDINATORS.key(), String.join(",", addresses));
    // The first is for the link to the web page, the second for a worker that is added by hand.
    Setting<Integer> page = HttpEndpoint.COORDINATOR.port();
    shared.put(page.key(), own.get(0).settings().get(page).toString());
    shared.putIfAbsent(HttpEndpoint.WORKER.port().key(), "0");

    List<Server> servers =
        own.stream()
            .map(
                server ->
                    new Server(server.role(), server.number(), server.settings().orElse(shared)))
            .toList();
    return new Plan(Settings.of(shared), servers);
  }

  /** {@link #HOST}, even in a JVM that prefers IPv6. */
  static InetAddress loopback() throws IOException {
    return InetAddress.getAllByName(HOST)[0];
  }

  /** A port that the user gives is the first server's, and the others follow it. */
  private static Map<String, String> listening(
      Role role, int number, Map<String, String> given, Iterator<Integer> free) {
    Map<String, String> values = new HashMap<>(Map.of(role.command() + ".host", HOST));
    for (String name : PORTS) {
      String key = role.command() + "." + name;
      int first = Integer.parseInt(given.getOrDefault(key, "0").strip());
      if (first >= 0) {
        values.put(key, Integer.toString(first == 0 ? free.next() : first + number - 1));
      } else {
        values.put(key, Integer.toString(first));
      }
    }
    return values;
  }

  /** Each worker has a folder of its own in each of the given ones. */
  private static String workerDirs(String parents, int number) {
    return Arrays.stream(parents.split(",", -1))
        .filter(parent -> !parent.isBlank())
        .map(parent -> Path.of(parent.strip(), "worker-" + number).toAbsolutePath().toString())
        .collect(joining(","));
  }

  /** Holds each port until all are found, so that they differ. */
  private static List<Integer> freePorts(int count) throws IOException {
    List<ServerSocket> held = new ArrayList<>();
    try {
      while (held.size() < count) {
        held.add(new ServerSocket(0, 1, loopback()));
      }
      return held.stream().map(ServerSocket::getLocalPort).toList();
    } finally {
      for (ServerSocket socket : held) {
        socket.close();
      }
    }
  }
}
