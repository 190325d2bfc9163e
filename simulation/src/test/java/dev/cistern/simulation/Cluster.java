package dev.cistern.simulation;

import static java.time.Duration.ofMillis;

import dev.cistern.core.segment.StoreLayout;
import dev.cistern.core.wire.StoreLocation;
import dev.cistern.testkit.fakes.FakeDisk;
import dev.cistern.testkit.fakes.FakeNetwork;
import dev.cistern.testkit.fakes.World;
import dev.cistern.worker.runtime.Limits;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Coordinators and one to four workers, with limits so small that little data reaches them. */
final class Cluster {
  private static final long PLENTY = 1L << 30;

  final World world;
  final FakeNetwork network;
  final Optional<StoreLayout> store;
  final StoreLocation location;
  final Audit audit;
  final Limits limits;
  final Coordinators coordinators;
  final List<Machine> machines = new ArrayList<>();

  Cluster(
      World world,
      FakeNetwork network,
      StoreLocation location,
      Optional<StoreLayout> store,
      Audit audit,
      Script script) {
    this.world = world;
    this.network = network;
    this.store = store;
    this.location = location;
    this.audit = audit;
    long batch = script.largestBatch();
    limits =
        new Limits(
            batch * world.oneOf(List.of(3, 8, 16, 200)),
            PLENTY,
            // With no store, a full cache rightly fails the job.
            store.isEmpty() || world.chance(0.4) ? PLENTY : batch * world.oneOf(List.of(2, 8)),
            0,
            world.oneOf(List.of(batch / 32, batch, PLENTY)),
            ofMillis(world.oneOf(List.of(100, 10_000))),
            world.oneOf(List.of(batch / 32, 2 * batch, PLENTY, PLENTY)));
    coordinators = new Coordinators(world, network, location, store);
    for (int number = world.between(1, 4); number > 0; number--) {
      Machine machine =
          new Machine("worker-" + number, this, new FakeDisk((1 << 20) + 100 * batch));
      machines.add(machine);
      machine.start();
    }
    world.afterEachStep(() -> machines.forEach(Machine::checkBounds));
  }

  boolean isEmpty() {
    return machines.stream().allMatch(Machine::isEmpty);
  }

  @Override
  public String toString() {
    return "%d workers, %s store, %s"
        .formatted(machines.size(), store.isEmpty() ? "no" : "a", limits);
  }

  void close() {
    machines.forEach(Machine::close);
  }
}
