package dev.cistern.chaos.cluster;

import static java.util.stream.Collectors.joining;

import dev.cistern.core.model.Addresses;
import dev.cistern.core.wire.Address;
import dev.cistern.testkit.spark.LocalCluster;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Lays out an ensemble of three, run from the jars that the coordinator brings. */
final class ZooKeepers {
  private static final int NODES = 3;

  /** The times are those of ZooKeeper's sample configuration. */
  private static final String CONFIG =
      """
      tickTime=2000
      initLimit=10
      syncLimit=5
      admin.enableServer=false
      preAllocSize=256
      dataDir=%s
      clientPortAddress=%s
      clientPort=%d
      %s
      """;

  private ZooKeepers() {}

  static List<Server> in(Path dir) throws IOException {
    String peers =
        IntStream.rangeClosed(1, NODES)
            .mapToObj(
                id ->
                    "server.%d=%s:%d"
                        .formatted(id, Addresses.text(Ports.next()), Ports.next().getPort()))
            .collect(joining("\n"));
    List<Server> nodes = new ArrayList<>();
    for (int id = 1; id <= NODES; id++) {
      Path folder = Files.createDirectories(dir.resolve("zookeeper-" + id));
      Address address = Ports.next();
      Files.writeString(folder.resolve("myid"), id + "\n");
      Path config = folder.resolve("zoo.cfg");
      Files.writeString(
          config, CONFIG.formatted(folder, address.getHost(), address.getPort(), peers));
      ProcessBuilder command =
          Jvm.command(
              List.of("-Xmx96m", "-XX:+UseSerialGC"),
              List.of(LocalCluster.projectHome().resolve("cli/target/lib") + "/*"),
              "org.apache.zookeeper.server.quorum.QuorumPeerMain");
      command.command().add(config.toString());
      nodes.add(new Server(folder, address, command, ZooKeepers::listens));
    }
    return nodes;
  }

  private static boolean listens(Address node) {
    try (Socket socket = new Socket(node.getHost(), node.getPort())) {
      return socket.isConnected();
    } catch (IOException e) {
      return false;
    }
  }
}
