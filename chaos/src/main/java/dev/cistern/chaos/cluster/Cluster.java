package dev.cistern.chaos.cluster;

import static java.util.stream.Collectors.joining;

import com.google.protobuf.MessageLite;
import dev.cistern.core.model.Addresses;
import dev.cistern.core.model.CisternException;
import dev.cistern.core.rpc.CoordinatorRpcs;
import dev.cistern.core.rpc.Rpc;
import dev.cistern.core.rpc.WorkerRpcs;
import dev.cistern.core.transport.Credential;
import dev.cistern.core.transport.NettyNetwork;
import dev.cistern.core.wire.Address;
import dev.cistern.core.wire.ClusterStatus;
import dev.cistern.core.wire.Empty;
import dev.cistern.core.wire.ErrorCode;
import dev.cistern.core.wire.WorkerReport;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/** MinIO, three ZooKeeper nodes, three coordinators and some workers. */
public final class Cluster implements Closeable {
  /** So small that a shuffle of a few MiB splits its slots and reaches the SSD and the store. */
  public static final Map<String, String> CRAMPED =
      Map.of(
          "worker.heap",
          "96MiB",
          "worker.memory",
          "16MiB",
          "worker.segment-age",
          "500ms",
          "worker.segment-size",
          "256KiB",
          "worker.split-size",
          "2MiB");

  static final String NAME = "chaos";

  private final String secret = UUID.randomUUID().toString();
  private final NettyNetwork network = new NettyNetwork(Credential.server(secret));
  private final ObjectStore store;
  private final List<Server> zooKeepers;
  private final List<Server> coordinators = new ArrayList<>();
  private final List<Server> workers = new ArrayList<>();
  private final String coordinatorList;

  /** Empties the folder and starts the store. {@link #heal} starts the rest. */
  public Cluster(Path dir, int workerCount, Map<String, String> settings) throws IOException {
    FileUtils.deleteDirectory(dir.toFile());
    store = new ObjectStore(dir.resolve("minio"));
    zooKeepers = ZooKeepers.in(dir);
    List<Address> addresses = Stream.generate(Ports::next).limit(3).toList();
    coordinatorList = list(addresses.stream());

    Map<String, String> shared = new TreeMap<>(settings);
    shared.putAll(store.settings());
    shared.put("cluster", NAME);
    shared.put("secret", secret);
    shared.put("coordinators", coordinatorList);
    shared.put("zookeeper", list(zooKeepers.stream().map(Server::address)));
    shared.put("worker.disk-reserve", "64MiB");
    Path config = dir.resolve("cistern.yaml");
    Files.write(
        config,
        shared.entrySet().stream()
            .map(e -> "%s: \"%s\"".formatted(e.getKey(), e.getValue()))
            .toList());

    Launcher coordinator = new Launcher("coordinator", config);
    Launcher worker = new Launcher("worker", config);
    for (Address address : addresses) {
      coordinators.add(
          coordinator.server(
              coordinators.size() + 1, address, at -> answers(at, CoordinatorRpcs.STATUS)));
    }
    while (workers.size() < workerCount) {
      workers.add(
          worker.server(workers.size() + 1, Ports.next(), at -> answers(at, WorkerRpcs.DESCRIBE)));
    }
  }

  public ObjectStore store() {
    return store;
  }

  public List<Server> zooKeepers() {
    return zooKeepers;
  }

  public List<Server> coordinators() {
    return coordinators;
  }

  public List<Server> workers() {
    return workers;
  }

  /** The store refuses the executors' credentials, so only a worker can serve them. */
  public Map<String, String> sparkSettings(int replicas) {
    return Map.of(
        "spark.shuffle.manager",
        "dev.cistern.spark.CisternShuffleManager",
        "spark.cistern.coordinators",
        coordinatorList,
        "spark.cistern.secret",
        secret,
        "spark.cistern.s3.access-key",
        "nobody",
        "spark.cistern.s3.secret-key",
        "not-a-password",
        "spark.cistern.replicas",
        Integer.toString(replicas));
  }

  /** Starts whatever is down, and waits for a leader that knows every worker. */
  public void heal() throws IOException {
    store.start();
    startTogether(zooKeepers);
    startTogether(Stream.concat(coordinators.stream(), workers.stream()).toList());
    Waiting.forThe("workers to join")
        .until(
            () ->
                awaitLeader(0).getWorkersList().stream()
                        .filter(worker -> worker.getAcceptsSlots() && !worker.getLeaving())
                        .count()
                    == workers.size());
  }

  /** Waits until some coordinator answers as the leader of a later term than the given one. */
  public ClusterStatus awaitLeader(long afterEpoch) {
    CompletableFuture<ClusterStatus> found = new CompletableFuture<>();
    // All are asked at once, because a paused one keeps its caller waiting.
    Map<Server, CompletableFuture<?>> asked = new HashMap<>();
    Waiting.forThe("leader")
        .until(
            () -> {
              asked.values().removeIf(CompletableFuture::isDone);
              for (Server coordinator : coordinators) {
                asked.computeIfAbsent(
                    coordinator,
                    unused ->
                        ask(coordinator.address(), CoordinatorRpcs.STATUS)
                            .thenApply(
                                status ->
                                    status.getEpoch() > afterEpoch && found.complete(status)));
              }
              return found.isDone();
            });
    return found.join();
  }

  public Server leaderOf(ClusterStatus status) {
    return coordinators.stream()
        .filter(coordinator -> coordinator.address().equals(status.getLeader()))
        .findAny()
        .orElseThrow();
  }

  public boolean claimsToLead(Server coordinator) {
    return ask(coordinator.address(), CoordinatorRpcs.STATUS)
        .handle((status, error) -> error == null)
        .join();
  }

  public WorkerReport describe(Server worker) {
    return ask(worker.address(), WorkerRpcs.DESCRIBE).join();
  }

  /** Waits until the store holds all that the running workers have acknowledged. */
  public void awaitOffload() {
    Waiting.forThe("offload")
        .until(
            () ->
                workers.stream()
                    .filter(Server::isRunning)
                    .allMatch(worker -> describe(worker).getUnoffloadedBytes() == 0));
  }

  /** Waits until all is offloaded, and the disks hold it too. */
  public void awaitAllTiers() {
    awaitOffload();
    Waiting.forThe("segments on the disks")
        .until(
            () ->
                workers.stream().mapToInt(worker -> worker.disk().segments().size()).sum()
                    == store.segments().size());
  }

  /** Waits until no worker and no object holds anything. */
  public void awaitEmpty() {
    Waiting.forThe("empty store").until(() -> store.segments().isEmpty());
    for (Server worker : workers) {
      Waiting.forThe("empty " + worker)
          .until(
              () -> {
                WorkerReport report = describe(worker);
                return report.getSlots() == 0
                    && report.getMemoryBytes() == 0
                    && worker.disk().segments().isEmpty();
              });
    }
  }

  /** Kills a worker whose disk goes with it. */
  public static void destroy(Server worker) {
    worker.kill();
    worker.disk().wipe();
  }

  @Override
  public void close() throws IOException {
    Stream.of(workers, coordinators, zooKeepers).flatMap(List::stream).forEach(Server::retire);
    network.close();
    store.close();
  }

  private boolean answers(Address server, Rpc<Empty, ?> greeting) {
    return ask(server, greeting)
        .handle(
            (answer, error) ->
                error == null || CisternException.of(error).code() == ErrorCode.NOT_LEADER)
        .join();
  }

  private <R extends MessageLite> CompletableFuture<R> ask(Address server, Rpc<Empty, R> question) {
    return network.call(server, question, Empty.getDefaultInstance());
  }

  private static void startTogether(List<Server> servers) throws IOException {
    for (Server server : servers) {
      server.launch();
    }
    for (Server server : servers) {
      server.awaitAnswer();
    }
  }

  private static String list(Stream<Address> addresses) {
    return addresses.map(Addresses::text).collect(joining(","));
  }
}
