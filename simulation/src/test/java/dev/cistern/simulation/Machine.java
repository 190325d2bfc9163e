package dev.cistern.simulation;

import static java.time.Duration.ofSeconds;

import dev.cistern.core.memory.BufferPool;
import dev.cistern.core.rpc.LeaderClient;
import dev.cistern.core.rpc.Network;
import dev.cistern.core.rpc.Principal;
import dev.cistern.core.store.Stores;
import dev.cistern.core.wire.WorkerReport;
import dev.cistern.testkit.fakes.FakeDisk;
import dev.cistern.testkit.fakes.Node;
import dev.cistern.testkit.fakes.World;
import dev.cistern.worker.Cache;
import dev.cistern.worker.Membership;
import dev.cistern.worker.runtime.Platform;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;

/** A disk, and the real worker that runs on it from time to time. */
final class Machine {
  private static final Duration DRAIN_TIMEOUT = ofSeconds(100);

  private final String host;
  private final Cluster cluster;
  private final World world;
  private final FakeDisk disk;
  private Node node;
  private Cache cache;
  private Membership membership;

  Machine(String host, Cluster cluster, FakeDisk disk) {
    this.disk = disk;
    this.host = host;
    this.cluster = cluster;
    this.world = cluster.world;
  }

  Node node() {
    return node;
  }

  FakeDisk disk() {
    return disk;
  }

  void start() {
    if (node != null && !node.crashed) {
      return;
    }
    disk.mount();
    node = cluster.network.start(host, new Principal.Server());
    Network network = cluster.network.from(node, new BufferPool(0));
    WorkerReport identity =
        WorkerReport.newBuilder()
            .setAddress(node.address)
            .setStore(cluster.location.getSettingsOrThrow(Stores.STORE.key()))
            .build();
    Platform platform =
        new Platform(node, node, node, network, cluster.store, List.of(disk.folder()));
    cache = Cache.start(identity, cluster.limits, platform);
    node.router = cache.router();
    node.admission = cache.admission();
    membership =
        Membership.start(cache, new LeaderClient(network, cluster.coordinators.addresses()), node);
  }

  void harm() {
    cluster.audit.harmed(node.address);
  }

  /** The machine may lose power, and with it the end of a file. */
  void crash() {
    harm();
    stop();
    if (world.chance(0.3)) {
      changeFile(bytes -> Arrays.copyOf(bytes, world.between(0, bytes.length)));
    }
  }

  /** Unless there is no store or time runs out, this is no excuse for losing anything. */
  CompletableFuture<?> drain() {
    Node leaving = node;
    CompletableFuture<Boolean> drained = new CompletableFuture<>();
    if (!leaving.crashed) {
      cache.drain().thenRun(() -> leaving.execute(() -> drained.complete(true)));
      membership.beat();
    }
    world.schedule(leaving.crashed ? Duration.ZERO : DRAIN_TIMEOUT, () -> drained.complete(false));
    return drained.thenAccept(
        inTime -> {
          if (!leaving.crashed) {
            if (!inTime || cluster.store.isEmpty()) {
              harm();
            }
            stop();
          }
        });
  }

  void damageFile() {
    harm();
    changeFile(
        bytes -> {
          if (bytes.length > 0) {
            world.flipBit(bytes);
          }
          return bytes;
        });
  }

  void wipeDisk() {
    harm();
    disk.wipe();
  }

  void checkBounds() {
    if (cache.pool().used() > cluster.limits.memory()) {
      world.fail(
          host + " uses " + cache.pool().used() + " bytes of memory with " + cluster.limits, null);
    }
  }

  boolean isEmpty() {
    return node.crashed || (cache.pool().used() == 0 && disk.segments().isEmpty());
  }

  void close() {
    cache.pool().close();
    disk.close();
  }

  private void stop() {
    cluster.network.crash(node);
    cache.pool().close();
  }

  private void changeFile(UnaryOperator<byte[]> change) {
    List<Path> files = disk.segments();
    if (!files.isEmpty()) {
      disk.rewrite(world.oneOf(files), change);
    }
  }
}
