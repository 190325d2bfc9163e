package dev.cistern.simulation;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;

import dev.cistern.client.ClientConfig;
import dev.cistern.client.lifecycle.ClusterSlots;
import dev.cistern.client.lifecycle.DirectSlots;
import dev.cistern.client.lifecycle.LeaseKeeper;
import dev.cistern.client.lifecycle.LifecycleManager;
import dev.cistern.client.lifecycle.Listeners;
import dev.cistern.client.lifecycle.SlotProvider;
import dev.cistern.client.link.LifecycleClient;
import dev.cistern.client.link.Links;
import dev.cistern.client.link.StoreAccess;
import dev.cistern.core.memory.BufferPool;
import dev.cistern.core.model.Ids;
import dev.cistern.core.rpc.LeaderClient;
import dev.cistern.core.rpc.Principal;
import dev.cistern.core.segment.StoreLayout;
import dev.cistern.core.settings.Settings;
import dev.cistern.core.store.Stores;
import dev.cistern.core.wire.ApplicationId;
import dev.cistern.core.wire.StoreLocation;
import dev.cistern.testkit.fakes.FakeNetwork;
import dev.cistern.testkit.fakes.FakeStore;
import dev.cistern.testkit.fakes.Journal;
import dev.cistern.testkit.fakes.Node;
import dev.cistern.testkit.fakes.World;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** One application from its start until nothing is left of it, all decided by a seed. */
final class Simulation implements AutoCloseable {
  private static final Duration PATIENCE = ofMinutes(20);

  private final World world;
  private final BufferPool clientMemory = new BufferPool(1 << 20);
  private final Journal journal;
  private final FakeNetwork network;
  private final FakeStore store;
  private final StoreLayout layout;
  private final StoreLocation location;
  private final ClientConfig config;
  private final ApplicationId application;
  private final Audit audit;
  private final Optional<Cluster> cluster;
  private final Node driver;
  private final Faults faults;
  private final Job job;

  /** What a run met, and a hash of its events. */
  record Outcome(long trace, long steps, int slots, int reruns, List<Faults.Kind> faults) {}

  private Simulation(long seed) {
    world = new World(seed);
    journal = Journal.open(world);
    network = new FakeNetwork(world, clientMemory);
    store = new FakeStore(world);
    boolean direct = world.chance(0.1);
    boolean hasStore = direct || world.chance(0.85);
    layout = new StoreLayout(store, direct ? StoreLayout.DIRECT : "main");
    location =
        StoreLocation.newBuilder()
            .setCluster(layout.cluster())
            .putSettings(Stores.STORE.key(), hasStore ? "fake://store" : Stores.NONE)
            .build();
    config = new ClientConfig(world.between(1, 2), world.between(1, 3), PATIENCE.dividedBy(2));
    application = Ids.newApplication(world.random());
    Script script = Script.draw(world);
    audit = new Audit(world, network, store, layout);
    Optional<StoreLayout> stored = Optional.of(layout).filter(unused -> hasStore);
    cluster =
        direct
            ? Optional.empty()
            : Optional.of(new Cluster(world, network, location, stored, audit, script));
    driver = network.start("driver", new Principal.Application(application));
    faults = new Faults(world, network, store, cluster, driver, audit, journal);
    job = new Job(world, script, audit);
  }

  static Outcome run(long seed) {
    try (Simulation simulation = new Simulation(seed)) {
      try {
        return simulation.run();
      } catch (AssertionError | RuntimeException e) {
        simulation.journal.note(e.toString());
        throw new AssertionError(
            "Seed %d failed: %s%n%s".formatted(seed, e.getMessage(), simulation.journal.text()), e);
      }
    }
  }

  @Override
  public void close() {
    journal.close();
    clientMemory.close();
    cluster.ifPresent(Cluster::close);
  }

  private Outcome run() {
    journal.note(config + ", " + cluster.map(Cluster::toString).orElse("direct mode"));
    LifecycleManager manager = startApplication();
    job.startProducers();
    job.startConsumers();
    faults.strikeWithin(1_500);
    if (world.chance(0.1)) {
      world.runFor(world.upTo(1_500));
      job.cancel();
      release(manager);
      finishTasks();
      faults.heal(PATIENCE);
    } else {
      finishTasks();
      // A later stage reads again what has meanwhile been offloaded, evicted or lost.
      int gap = world.oneOf(List.of(10, 1_000, 10_000));
      faults.strikeWithin(gap + 600);
      world.runFor(ofMillis(gap));
      job.startConsumers();
      finishTasks();
      faults.heal(PATIENCE);
      release(manager);
      world.runUntil(PATIENCE, "the release empties the store", () -> store.segments().isEmpty());
    }
    world.runUntil(PATIENCE, "clients hold no memory", () -> clientMemory.used() == 0);
    end(manager);
    return new Outcome(
        world.trace(), world.steps(), audit.slots(), job.lostAttempts(), faults.kinds());
  }

  private LifecycleManager startApplication() {
    Links links = links(driver);
    SlotProvider slots =
        cluster
            .<SlotProvider>map(servers -> new ClusterSlots(links, register(links, servers)))
            .orElseGet(() -> DirectSlots.start(links, Settings.of(location.getSettingsMap())));
    LifecycleManager manager =
        new LifecycleManager(links, slots, job::onLoss, new Listeners(List.of()));
    driver.router = manager.router();
    for (int number = world.between(1, 3); number > 0; number--) {
      Node executor = network.start("executor-" + number, driver.principal);
      faults.addExecutor(executor);
      job.addExecutor(new LifecycleClient(links(executor), driver.address));
    }
    return manager;
  }

  private LeaseKeeper register(Links links, Cluster servers) {
    LeaderClient leader = new LeaderClient(links.network(), servers.coordinators.addresses());
    return world.await(LeaseKeeper.register(links, leader, "simulation"));
  }

  private Links links(Node node) {
    StoreAccess access = new StoreAccess(shared -> Optional.of(store), node);
    return new Links(
        application, config, network.from(node, clientMemory), node, node, clientMemory, access);
  }

  private void finishTasks() {
    world.runUntil(PATIENCE, "all tasks have ended", job::isIdle);
  }

  private void release(LifecycleManager manager) {
    audit.mayDelete(layout.prefix(Ids.shuffle(application, Job.SHUFFLE, 1)));
    manager.release(Job.SHUFFLE);
  }

  /** The driver says goodbye, or dies and leaves the rest to its lease. */
  private void end(LifecycleManager manager) {
    audit.mayDelete(layout.prefix(application));
    if (cluster.isEmpty() || world.chance(0.9)) {
      world.await(manager.close());
    }
    network.crash(driver);
    world.runUntil(
        PATIENCE,
        "nothing is left of the application",
        () -> store.segments().isEmpty() && cluster.map(Cluster::isEmpty).orElse(true));
  }
}
