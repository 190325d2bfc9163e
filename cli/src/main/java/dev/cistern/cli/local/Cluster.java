package dev.cistern.cli.local;

import dev.cistern.cli.admin.ClusterClient;
import dev.cistern.cli.config.ConfigFile;
import dev.cistern.cli.config.Installation;
import dev.cistern.cli.server.Role;
import dev.cistern.core.settings.ClusterSettings;
import dev.cistern.core.settings.Settings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** The processes of a local cluster. One thread runs it, and any other may stop it. */
final class Cluster {
  private static final Duration START_LIMIT = Duration.ofMinutes(2);

  private final Path dir;
  private final Folder folder;
  private final Installation installation;
  private final List<ServerProcess> servers = new CopyOnWriteArrayList<>();
  private final BlockingQueue<ServerProcess> exits = new LinkedBlockingQueue<>();
  private @Nullable EmbeddedZooKeeper zooKeeper;
  private volatile boolean stopped;

  Cluster(Path dir, Installation installation) throws IOException {
    this.dir = dir;
    this.folder = Folder.claim(dir);
    this.installation = installation;
  }

  /** Starts the servers, and returns the settings that they share. */
  synchronized Settings launch(int coordinators, int workers, Map<String, String> given)
      throws IOException, InterruptedException {
    Map<String, String> settings = new HashMap<>(given);
    String secret = ClusterSettings.SECRET.key();
    settings.put(secret, folder.settleSecret(given.get(secret)));
    if (!settings.containsKey(Plan.ZOOKEEPER)) {
      zooKeeper = new EmbeddedZooKeeper();
      settings.put(Plan.ZOOKEEPER, zooKeeper.address());
    }
    Plan plan = Plan.of(dir, coordinators, workers, settings);
    for (Plan.Server planned : plan.servers()) {
      ServerProcess server = ServerProcess.start(planned, folder, installation);
      servers.add(server);
      server.process().onExit().thenRun(() -> exits.add(server));
    }
    // Last, so that it starts while the servers' JVMs do.
    if (zooKeeper != null) {
      zooKeeper.start(folder.zooKeeperData());
    }
    return plan.shared();
  }

  /** Waits until the leader lists every worker, and fails with the first server that exits. */
  void awaitReady(Settings shared) throws IOException {
    long workers = servers.stream().filter(server -> server.role() == Role.WORKER).count();
    try (ClusterClient client = new ClusterClient(shared)) {
      CompletableFuture<?> ready =
          ClusterClient.poll(
              client.survey()::status, now -> now.getWorkersCount() >= workers, START_LIMIT);
      servers.forEach(server -> server.process().onExit().thenRun(() -> ready.cancel(false)));
      ready.handle((status, error) -> error).join();
      for (ServerProcess server : servers) {
        if (!server.process().isAlive()) {
          throw new IOException(stopped ? "Stopped before it was ready." : server.lastWords());
        }
      }
      ready.join();
    } catch (CompletionException e) {
      if (!(e.getCause() instanceof TimeoutException)) {
        throw e;
      }
      throw new IOException(
          "The cluster was not ready after %d s. See the logs in %s"
              .formatted(START_LIMIT.toSeconds(), dir),
          e);
    }
  }

  /** Writes the clients' files. The last one tells scripts that the cluster is ready. */
  synchronized void publish(Settings shared) throws IOException {
    if (!stopped) {
      folder.write("cistern.yaml", ConfigFile.format(shared.asMap()));
      folder.write("flink.yaml", FlinkYaml.format(shared));
      folder.write(
          Folder.SPARK_PROPERTIES, SparkProperties.format(shared, installation.sparkJars()));
    }
  }

  /** Reports each server that dies, and restarts none. Returns only by an interrupt. */
  void watch() throws IOException, InterruptedException {
    while (true) {
      ServerProcess dead = exits.take();
      if (!stopped) {
        // The system may give the number to another process.
        Files.deleteIfExists(folder.resolve(dead.name() + ".pid"));
        System.out.printf("%s exited with status %d.%n", dead.name(), dead.process().exitValue());
      }
    }
  }

  /** Workers go first, while they can still tell a coordinator. */
  synchronized void stop() {
    stopped = true;
    for (Role role : List.of(Role.WORKER, Role.COORDINATOR)) {
      List<CompletableFuture<Process>> stopping =
          servers.stream()
              .filter(server -> server.role() == role)
              .map(ServerProcess::stop)
              .toList();
      stopping.forEach(CompletableFuture::join);
    }
    if (zooKeeper != null) {
      zooKeeper.close();
    }
    try {
      folder.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
