package dev.cistern.cli.local;

import java.io.Closeable;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import org.apache.zookeeper.server.NIOServerCnxnFactory;
import org.apache.zookeeper.server.ServerCnxnFactory;
import org.apache.zookeeper.server.ZooKeeperServer;

/** One ZooKeeper server in this process, with a client port on loopback and no other port. */
final class EmbeddedZooKeeper implements Closeable {
  private static final int TICK_MILLIS = 500;
  private static final int LONGEST_SESSION_MILLIS = 120_000;
  private static final int MOST_CONNECTIONS = 1000;

  private final ServerCnxnFactory listener = new NIOServerCnxnFactory();

  /** Takes a port. Clients that connect before {@link #start} wait in its queue. */
  EmbeddedZooKeeper() throws IOException {
    // In KiB. The default of 64 MiB for each log file is too much for a nearly full disk.
    System.setProperty("zookeeper.preAllocSize", "256");
    listener.configure(new InetSocketAddress(Plan.loopback(), 0), MOST_CONNECTIONS);
  }

  String address() {
    return Plan.HOST + ":" + listener.getLocalPort();
  }

  /** Keeps the data of earlier runs, so that their applications' leases expire and are swept. */
  void start(Path dir) throws IOException, InterruptedException {
    ZooKeeperServer server = new ZooKeeperServer(dir.toFile(), dir.toFile(), TICK_MILLIS);
    server.setMaxSessionTimeout(LONGEST_SESSION_MILLIS);
    server.startdata();
    List<Long> earlierSessions = List.copyOf(server.getZKDatabase().getSessions());
    listener.startup(server);
    // Else a killed run's leader would hold its place until its session timed out.
    earlierSessions.forEach(server::closeSession);
  }

  @Override
  public void close() {
    listener.shutdown();
  }
}
