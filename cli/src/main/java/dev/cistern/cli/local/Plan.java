package dev.cistern.cli.local;

import static java.util.stream.Collectors.joining;

import dev.cistern.cli.config.Sources;
import dev.cistern.cli.server.Role;
import dev.cistern.core.settings.ClusterSettings;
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
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * The settings of a local cluster and of each of its servers.
 *
 * @param shared what all servers have in common, and all that a client needs
 */
record Plan(Settings shared, List<Server> servers) {
  static final String HOST = "127.0.0.1";
  static final String ZOOKEEPER = "zookeeper";

  private static final String DIRS = "worker.dirs";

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

    List<Integer> free = freePorts(coordinators + workers);
    List<Integer> coordinatorPorts = ports(Role.COORDINATOR, given, free.subList(0, coordinators));
    List<Integer> workerPorts = ports(Role.WORKER, given, free.subList(coordinators, free.size()));
    shared.put(
        ClusterSettings.COORDINATORS.key(),
        coordinatorPorts.stream().map(port -> HOST + ":" + port).collect(joining(",")));

    List<Server> servers = new ArrayList<>();
    for (int number = 1; number <= coordinators; number++) {
      Settings own = listening(Role.COORDINATOR, coordinatorPorts.get(number - 1));
      servers.add(new Server(Role.COORDINATOR, number, own.orElse(shared)));
    }
    for (int number = 1; number <= workers; number++) {
      String dirs = workerDirs(given.getOrDefault(DIRS, dir.toString()), number);
      Settings own = listening(Role.WORKER, workerPorts.get(number - 1)).orElse(Map.of(DIRS, dirs));
      servers.add(new Server(Role.WORKER, number, own.orElse(shared)));
    }
    return new Plan(Settings.of(shared), servers);
  }

  /** {@link #HOST}, even in a JVM that prefers IPv6. */
  static InetAddress loopback() throws IOException {
    return InetAddress.getAllByName(HOST)[0];
  }

  private static Settings listening(Role role, int port) {
    return Settings.of(
        Map.of(role.command() + ".host", HOST, role.command() + ".port", Integer.toString(port)));
  }

  /** Each worker has a folder of its own in each of the given ones. */
  private static String workerDirs(String parents, int number) {
    return Arrays.stream(parents.split(",", -1))
        .filter(parent -> !parent.isBlank())
        .map(parent -> Path.of(parent.strip(), "worker-" + number).toAbsolutePath().toString())
        .collect(joining(","));
  }

  /** A port that the user gives is the first server's, and the others follow it. */
  private static List<Integer> ports(Role role, Map<String, String> given, List<Integer> free) {
    int first = Integer.parseInt(given.getOrDefault(role.command() + ".port", "0").strip());
    return first == 0 ? free : IntStream.range(first, first + free.size()).boxed().toList();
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
