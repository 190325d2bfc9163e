package dev.cistern.simulation;

import static java.time.Duration.ofSeconds;

import dev.cistern.testkit.fakes.FakeNetwork;
import dev.cistern.testkit.fakes.FakeStore;
import dev.cistern.testkit.fakes.Journal;
import dev.cistern.testkit.fakes.Node;
import dev.cistern.testkit.fakes.World;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Draws faults and their moments. Each seed uses only some kinds, so that none masks another. */
final class Faults {
  /** What can go wrong. */
  enum Kind {
    FLAKY_NETWORK,
    FLAKY_STORE,
    STORE_OUTAGE,
    DAMAGED_OBJECT,
    LOST_OBJECT,
    EXECUTOR_CUT_OFF,
    DRIVER_CUT_OFF,
    ELECTION,
    COORDINATOR_OUTAGE,
    WORKER_CRASH,
    WORKER_DRAIN,
    WORKER_CUT_OFF,
    WORKER_PAUSE,
    DAMAGED_FILE,
    WIPED_DISK,
    FULL_DISK,
    FAILED_DISK
  }

  private final World world;
  private final FakeNetwork network;
  private final FakeStore store;
  private final Optional<Cluster> cluster;
  private final Node driver;
  private final Audit audit;
  private final Journal journal;
  private final List<Node> executors = new ArrayList<>();
  private final List<Kind> possible = new ArrayList<>();
  private final List<Kind> struck = new ArrayList<>();
  private int pending;

  Faults(
      World world,
      FakeNetwork network,
      FakeStore store,
      Optional<Cluster> cluster,
      Node driver,
      Audit audit,
      Journal journal) {
    this.world = world;
    this.network = network;
    this.store = store;
    this.cluster = cluster;
    this.driver = driver;
    this.audit = audit;
    this.journal = journal;
    for (int kinds = world.between(1, 5); kinds > 0; kinds--) {
      possible.add(world.oneOf(List.of(Kind.values())));
    }
    if (world.chance(0.4)) {
      possible.add(Kind.WORKER_CRASH);
    }
  }

  void addExecutor(Node executor) {
    executors.add(executor);
  }

  void strikeWithin(int millis) {
    // Repeats need a message to be lost at the right moment, which takes many tries.
    if (world.chance(0.3)) {
      strike(Kind.FLAKY_NETWORK);
    }
    for (int count = world.between(1, 4); count > 0; count--) {
      later(world.upTo(millis), () -> strike(world.oneOf(possible)));
    }
  }

  /** Waits until each fault has struck and passed, and its last stray message has arrived. */
  void heal(Duration patience) {
    world.runUntil(patience, "the faults have passed", () -> pending == 0);
    world.runFor(ofSeconds(1));
  }

  List<Kind> kinds() {
    return struck;
  }

  private void strike(Kind kind) {
    struck.add(kind);
    journal.note(kind.name());
    switch (kind) {
      case FLAKY_NETWORK -> {
        network.faultRate = world.oneOf(List.of(0.02, 0.05));
        later(world.upTo(5_000), () -> network.faultRate = 0);
      }
      case FLAKY_STORE -> {
        store.faultRate = 0.2;
        later(world.upTo(15_000), () -> store.faultRate = 0);
      }
      case STORE_OUTAGE -> {
        store.down = true;
        later(aWhile(), () -> store.down = false);
      }
      case DAMAGED_OBJECT -> damageObject(store::flipBit);
      case LOST_OBJECT -> damageObject(store::lose);
      case EXECUTOR_CUT_OFF -> cutOff(world.oneOf(executors), () -> {});
      case DRIVER_CUT_OFF -> cutOff(driver, () -> cluster.ifPresent(this::harmAll));
      default -> cluster.ifPresent(servers -> strike(kind, servers));
    }
  }

  private void strike(Kind kind, Cluster servers) {
    Machine machine = world.oneOf(servers.machines);
    journal.note("  at " + machine.node().address.getHost());
    switch (kind) {
      case ELECTION -> servers.coordinators.elect();
      case COORDINATOR_OUTAGE -> {
        Duration outage = world.chance(0.1) ? Coordinators.LEASE.multipliedBy(2) : aWhile();
        servers.coordinators.crashFor(outage);
        later(outage, () -> {});
      }
      case WORKER_CRASH -> {
        machine.crash();
        perhapsRestart(machine, servers);
      }
      case WORKER_DRAIN -> {
        pending++;
        machine
            .drain()
            .thenRun(
                () -> {
                  pending--;
                  perhapsRestart(machine, servers);
                });
      }
      case WORKER_CUT_OFF -> cutOff(machine.node(), machine::harm);
      case WORKER_PAUSE -> {
        Duration pause = aWhile();
        machine.harm();
        machine.node().pause(pause);
        later(pause, () -> {});
      }
      case DAMAGED_FILE -> machine.damageFile();
      case WIPED_DISK -> machine.wipeDisk();
      case FULL_DISK -> {
        machine.disk().fill();
        later(aWhile(), machine.disk()::free);
      }
      case FAILED_DISK -> {
        machine.harm();
        machine.disk().unmount();
        later(aWhile(), machine.disk()::mount);
      }
      default -> throw new IllegalArgumentException(kind.name());
    }
  }

  /** The first machine always comes back, since a job needs one worker. */
  private void perhapsRestart(Machine machine, Cluster servers) {
    if (machine.equals(servers.machines.get(0)) || world.chance(0.6)) {
      later(aWhile(), machine::start);
    }
  }

  private void harmAll(Cluster servers) {
    servers.machines.forEach(Machine::harm);
  }

  private void cutOff(Node node, Runnable harm) {
    harm.run();
    node.cutOff = true;
    later(aWhile(), () -> node.cutOff = false);
  }

  private void damageObject(java.util.function.Consumer<String> damage) {
    if (!store.segments().isEmpty()) {
      String key = world.oneOf(store.segments());
      audit.damaged(key);
      damage.accept(key);
    }
  }

  /** Shorter than a retry, shorter than a timeout, or longer than one. */
  private Duration aWhile() {
    return world.upTo(world.oneOf(List.of(100, 2_000, 2_000, 25_000)));
  }

  private void later(Duration delay, Runnable task) {
    pending++;
    world.schedule(
        delay,
        () -> {
          pending--;
          task.run();
        });
  }
}
