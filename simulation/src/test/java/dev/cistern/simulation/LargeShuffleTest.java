package dev.cistern.simulation;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.MessageLite;
import com.sun.management.ThreadMXBean;
import dev.cistern.client.ClientConfig;
import dev.cistern.client.lifecycle.ClusterSlots;
import dev.cistern.client.lifecycle.LeaseKeeper;
import dev.cistern.client.lifecycle.LifecycleManager;
import dev.cistern.client.lifecycle.Listeners;
import dev.cistern.client.lifecycle.SlotProvider;
import dev.cistern.client.link.Links;
import dev.cistern.client.link.StoreAccess;
import dev.cistern.core.memory.BufferPool;
import dev.cistern.core.model.Ids;
import dev.cistern.core.rpc.CoordinatorRpcs;
import dev.cistern.core.rpc.LeaderClient;
import dev.cistern.core.rpc.LifecycleRpcs;
import dev.cistern.core.rpc.Principal;
import dev.cistern.core.rpc.Rpc;
import dev.cistern.core.rpc.WorkerRpcs;
import dev.cistern.core.store.Stores;
import dev.cistern.core.wire.Address;
import dev.cistern.core.wire.ApplicationId;
import dev.cistern.core.wire.Assignment;
import dev.cistern.core.wire.AttemptReport;
import dev.cistern.core.wire.BeginRequest;
import dev.cistern.core.wire.Empty;
import dev.cistern.core.wire.Heartbeat;
import dev.cistern.core.wire.ReadPlan;
import dev.cistern.core.wire.ShuffleName;
import dev.cistern.core.wire.SlotLocation;
import dev.cistern.core.wire.StoreLocation;
import dev.cistern.core.wire.WorkerReport;
import dev.cistern.testkit.fakes.FakeNetwork;
import dev.cistern.testkit.fakes.Journal;
import dev.cistern.testkit.fakes.Node;
import dev.cistern.testkit.fakes.World;
import io.netty.buffer.Unpooled;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** A real lifecycle manager and coordinator, with workers and producers that move no data. */
final class LargeShuffleTest {
  private static final int WORKERS = 500;
  private static final int PARTITIONS = 50_000;
  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

  private record Cost(long heldBytes, long allocatedBytes, long cpuNanos) {}

  @Test
  void aHundredThousandProducersFitIn512MiBAndCostAboutTenTimesATenth() {
    Cost tenth = costOf(10_000);
    Cost whole = costOf(100_000);

    assertThat(whole.heldBytes()).isLessThan(512L << 20).isLessThan(13 * tenth.heldBytes());
    // Stands in for time, which a busy machine would distort.
    assertThat(whole.allocatedBytes()).isLessThan(13 * tenth.allocatedBytes());
  }

  private static Cost costOf(int producers) {
    Driver driver = new Driver();
    long heapBefore = usedHeap();
    long allocatedBefore = THREADS.getCurrentThreadAllocatedBytes();
    long cpuBefore = THREADS.getCurrentThreadCpuTime();
    for (int producer = 0; producer < producers; producer++) {
      driver.runAttempt(producer, producers);
    }
    long cpu = THREADS.getCurrentThreadCpuTime() - cpuBefore;
    long allocated = THREADS.getCurrentThreadAllocatedBytes() - allocatedBefore;
    Cost cost = new Cost(usedHeap() - heapBefore, allocated, cpu);

    ReadPlan plan = driver.plan();
    assertThat(plan.getEndedCount()).isEqualTo(producers);
    assertThat(plan.getChainsCount()).isEqualTo(WORKERS);
    System.out.printf(
        "%d producers: %d MiB held, %d ms of CPU, a plan of %d KiB%n",
        producers,
        cost.heldBytes() >> 20,
        cost.cpuNanos() / 1_000_000,
        plan.getSerializedSize() >> 10);
    return cost;
  }

  private static long usedHeap() {
    // The serial collector leaves garbage in place on three collections out of four.
    for (int round = 0; round < 4; round++) {
      ManagementFactory.getMemoryMXBean().gc();
    }
    return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
  }

  private static final class Driver {
    private final World world = new World(0);
    private final BufferPool pool = new BufferPool(0);
    private final FakeNetwork network = new FakeNetwork(world, pool);
    private final ApplicationId application = Ids.newApplication(world.random());
    private final Node node = network.start("driver", new Principal.Application(application));

    Driver() {
      List<Address> coordinators =
          new Coordinators(world, network, StoreLocation.getDefaultInstance(), Optional.empty())
              .addresses();
      try (Journal keptOffTheConsole = Journal.open(world)) {
        for (int number = 0; number < WORKERS; number++) {
          startWorker(number, coordinators);
        }
        world.runFor(ofSeconds(1));
      }
      Links links =
          new Links(
              application,
              new ClientConfig(1, 1, ofMinutes(1)),
              network.from(node, pool),
              node,
              node,
              pool,
              new StoreAccess(shared -> Optional.empty(), node));
      LeaderClient leader = new LeaderClient(links.network(), coordinators);
      SlotProvider slots =
          new ClusterSlots(links, world.await(LeaseKeeper.register(links, leader, "large")));
      node.router =
          new LifecycleManager(links, slots, (shuffle, readable) -> {}, new Listeners(List.of()))
              .router();
    }

    /** Each attempt pushes four batches to every slot. */
    void runAttempt(int producer, int producers) {
      BeginRequest begin =
          BeginRequest.newBuilder()
              .setApplication(application)
              .setProducers(producers)
              .setPartitions(PARTITIONS)
              .setProducer(producer)
              .setAttempt(producer)
              .build();
      Assignment assignment = (Assignment) call(LifecycleRpcs.BEGIN, begin);
      AttemptReport.Builder report =
          AttemptReport.newBuilder()
              .setShuffle(assignment.getShuffle())
              .setProducer(producer)
              .setAttempt(producer);
      for (SlotLocation slot : assignment.getSlotsList()) {
        report.addSlots(slot.getNumber()).addPositions(4L * (producer + 1));
      }
      call(LifecycleRpcs.END, report.build());
    }

    ReadPlan plan() {
      ShuffleName name = ShuffleName.newBuilder().setApplication(application).build();
      return (ReadPlan) call(LifecycleRpcs.PLAN, name);
    }

    private <Q extends MessageLite> MessageLite call(Rpc<Q, ?> rpc, Q request) {
      byte[] bytes = request.toByteArray();
      return world
          .await(node.router.dispatch(node.principal, rpc.id(), bytes, Unpooled.EMPTY_BUFFER))
          .message();
    }

    private void startWorker(int number, List<Address> coordinators) {
      Node worker = network.start("worker-" + number, new Principal.Server());
      CompletableFuture<Empty> done = CompletableFuture.completedFuture(Empty.getDefaultInstance());
      worker.router.on(WorkerRpcs.RESERVE, request -> done).on(WorkerRpcs.COMMIT, key -> done);
      WorkerReport.Builder report =
          WorkerReport.newBuilder()
              .setAddress(worker.address)
              .setStore(Stores.NONE)
              .setAcceptsSlots(true)
              .setUsableBytes(1L << 40);
      new LeaderClient(network.from(worker, pool), coordinators)
          .call(CoordinatorRpcs.HEARTBEAT, Heartbeat.newBuilder().setReport(report).build());
    }
  }
}
