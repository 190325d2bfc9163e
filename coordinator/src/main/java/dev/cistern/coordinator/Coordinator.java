package dev.cistern.coordinator;

import dev.cistern.coordinator.leader.Leader;
import dev.cistern.coordinator.leader.Office;
import dev.cistern.coordinator.leader.Sweeper;
import dev.cistern.coordinator.zookeeper.Election;
import dev.cistern.coordinator.zookeeper.Ensemble;
import dev.cistern.core.model.Addresses;
import dev.cistern.core.rpc.Instruments;
import dev.cistern.core.segment.StoreLayout;
import dev.cistern.core.server.Parts;
import dev.cistern.core.settings.ClusterSettings;
import dev.cistern.core.settings.SettingException;
import dev.cistern.core.settings.Settings;
import dev.cistern.core.store.Store;
import dev.cistern.core.store.Stores;
import dev.cistern.core.time.Scheduler;
import dev.cistern.core.time.SystemScheduler;
import dev.cistern.core.transport.Admission;
import dev.cistern.core.transport.Credential;
import dev.cistern.core.transport.NettyServer;
import dev.cistern.core.wire.Address;
import dev.cistern.core.wire.ClusterStatus;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A running coordinator. It answers while it leads, and otherwise waits for its turn. */
public final class Coordinator implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Coordinator.class);
  private static final int SWEEP_THREADS = 4;

  private final Address address;
  private final Office office;
  private final Parts parts;

  private Coordinator(Address address, Office office, Parts parts) {
    this.address = address;
    this.office = office;
    this.parts = parts;
  }

  /**
   * Returns once it listens and has joined the election, which it may not have won yet.
   *
   * @throws SettingException if the port, the store or ZooKeeper cannot be used as configured
   * @throws IOException if the store is down
   */
  public static Coordinator start(Settings settings) throws IOException {
    return start(settings, Instruments.NONE);
  }

  /** Likewise, with its calls and its store measured. */
  public static Coordinator start(Settings settings, Instruments instruments) throws IOException {
    Parts parts = new Parts();
    try {
      return assemble(settings, instruments, parts);
    } catch (IOException | RuntimeException e) {
      parts.close();
      throw e;
    }
  }

  /** The advertised host, and the port that it really has. */
  public Address address() {
    return address;
  }

  /** Empty unless this coordinator leads. */
  public Optional<ClusterStatus> status() {
    return office.status();
  }

  /** Hands leadership over at once. The next leader finishes any sweeps. */
  @Override
  public void close() {
    parts.close();
  }

  private static Coordinator assemble(Settings settings, Instruments instruments, Parts parts)
      throws IOException {
    CoordinatorConfig config = CoordinatorConfig.read(settings);
    Credential credential = Credential.server(settings.get(ClusterSettings.SECRET));
    String cluster = config.policy().store().getCluster();

    Optional<Store> store = Stores.open(settings).map(instruments::watch);
    if (store.isPresent()) {
      parts.add(store.get()).check();
    }
    Optional<StoreLayout> layout = store.map(opened -> new StoreLayout(opened, cluster));
    ExecutorService sweeps =
        Executors.newFixedThreadPool(
            SWEEP_THREADS, new DefaultThreadFactory("cistern-sweep", true));
    parts.<AutoCloseable>add(sweeps::shutdownNow);
    Scheduler scheduler = parts.add(new SystemScheduler());

    NettyServer server = parts.add(CoordinatorConfig.ENDPOINT.bind(settings, 1));
    Address address = Addresses.of(config.advertisedHost(), server.port());
    Ensemble ensemble =
        parts.add(
            Ensemble.connect(
                config.zookeeper(),
                cluster,
                credential,
                CoordinatorConfig.zookeeperTrust(settings)));
    Office office =
        new Office(
            address,
            ledger ->
                Leader.start(
                    address,
                    config.policy(),
                    ledger,
                    new Sweeper(layout, sweeps, scheduler),
                    scheduler));
    parts.add(Election.join(ensemble, address, office, scheduler));
    server.serve(credential, office.router(credential).watchedBy(instruments), Admission.NO_BODIES);
    LOG.info("Coordinator {} of cluster {} is listening", Addresses.text(address), cluster);
    return new Coordinator(address, office, parts);
  }
}
