package dev.cistern.worker;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cistern.core.memory.BufferPool;
import dev.cistern.core.model.Ids;
import dev.cistern.core.rpc.Network;
import dev.cistern.core.rpc.Principal;
import dev.cistern.core.segment.StoreLayout;
import dev.cistern.core.wire.ErrorCode;
import dev.cistern.core.wire.ShuffleKey;
import dev.cistern.core.wire.WorkerReport;
import dev.cistern.testkit.fakes.FakeDisk;
import dev.cistern.testkit.fakes.FakeNetwork;
import dev.cistern.testkit.fakes.FakeStore;
import dev.cistern.testkit.fakes.Journal;
import dev.cistern.testkit.fakes.Node;
import dev.cistern.testkit.fakes.World;
import dev.cistern.worker.runtime.Limits;
import dev.cistern.worker.runtime.Platform;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/**
 * Real workers on a fake clock, network, disk and store. After each event every worker must be
 * within its memory, and after each test a release must leave no buffer and no file.
 */
abstract class CacheTest {
  static final int KIB = 1 << 10;
  static final long MEMORY = 1 << 20;
  static final int SEGMENT = 64 * KIB;
  static final long PLENTY = 1L << 30;

  /** Four of these make a segment. */
  static final int BATCH = 16 * KIB;

  final World world = new World(1);
  final FakeStore store = new FakeStore(world);
  final StoreLayout layout = new StoreLayout(store, "main");
  final Journal journal = Journal.open(world);
  final ShuffleKey shuffle = Ids.shuffle(Ids.newApplication(world.random()), 3, 1);
  private final BufferPool clientMemory = new BufferPool(0);
  final FakeNetwork network = new FakeNetwork(world, clientMemory);
  private final Network client =
      network.from(network.start("client", new Principal.Server()), clientMemory);
  private final List<Host> hosts = new ArrayList<>();

  /** A worker's machine. Change its fields before it starts. */
  final class Host {
    final List<FakeDisk> disks = new ArrayList<>(List.of(new FakeDisk(8 << 20)));
    long cacheBytes = PLENTY;
    long splitBytes = PLENTY;
    long memoryBound = MEMORY;
    boolean hasStore = true;
    Node node;
    Cache cache;
    private final String name = "worker-" + hosts.size();
    private CompletableFuture<Void> unblocked = CompletableFuture.completedFuture(null);

    Host() {
      hosts.add(this);
    }

    Host start() {
      Node started = network.start(name, new Principal.Server());
      node = started;
      Platform platform =
          new Platform(
              node,
              task -> unblocked.thenRunAsync(task, started),
              node,
              network.from(node, clientMemory),
              Optional.of(layout).filter(unused -> hasStore),
              disks.stream().map(FakeDisk::folder).toList());
      Limits limits = new Limits(MEMORY, PLENTY, cacheBytes, 0, SEGMENT, ofSeconds(10), splitBytes);
      cache = Cache.start(WorkerReport.getDefaultInstance(), limits, platform);
      node.router = cache.router();
      node.admission = cache.admission();
      return this;
    }

    FakeDisk disk() {
      return disks.get(0);
    }

    SlotClient slot(long number) {
      return new SlotClient(
          client, clientMemory, world::await, node.address, Ids.slot(shuffle, number));
    }

    /** Holds up writes, probes and uploads, with no error. */
    void block() {
      unblocked = new CompletableFuture<>();
    }

    void unblock() {
      unblocked.complete(null);
    }

    void crash() {
      network.crash(node);
    }
  }

  @BeforeEach
  final void watchMemory() {
    world.afterEachStep(
        () ->
            hosts.forEach(
                host -> assertThat(host.cache.pool().used()).isBetween(0L, host.memoryBound)));
  }

  @AfterEach
  final void releaseLeavesNothing() {
    try (journal) {
      store.down = false;
      List<Host> alive = hosts.stream().filter(host -> !host.node.crashed).toList();
      alive.forEach(host -> host.slot(0).release());
      world.runFor(ofSeconds(5));
      for (Host host : alive) {
        assertThat(host.cache.pool().used()).isZero();
        assertThat(host.disks).allSatisfy(disk -> assertThat(disk.segments()).isEmpty());
        WorkerReport report = host.slot(0).report();
        assertThat(report.getSlots()).isZero();
        assertThat(report.getDiskBytes()).isZero();
      }
      assertThat(clientMemory.used()).isZero();
    }
  }

  /** How far the store holds a slot's log. */
  long stored(SlotClient slot) {
    return store.coveredPrefix(layout.prefix(slot.id()));
  }

  /** Pushes until the slot is split, and returns how many batches it took. */
  int pushUntilSplit(SlotClient slot) {
    int[] taken = {0};
    SlotClient.assertFails(
        ErrorCode.HARD_SPLIT,
        () -> {
          for (; taken[0] < 2_000; taken[0]++) {
            slot.push(taken[0] + 1, BATCH);
          }
        });
    return taken[0];
  }

  byte[] withFirstBlockDamaged(byte[] segment) {
    segment[100] ^= 1;
    return segment;
  }
}
