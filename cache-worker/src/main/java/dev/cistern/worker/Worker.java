package dev.cistern.worker;

import dev.cistern.core.memory.BufferPool;
import dev.cistern.core.model.Addresses;
import dev.cistern.core.rpc.Instruments;
import dev.cistern.core.rpc.LeaderClient;
import dev.cistern.core.segment.StoreLayout;
import dev.cistern.core.server.Parts;
import dev.cistern.core.settings.ClusterSettings;
import dev.cistern.core.settings.SettingException;
import dev.cistern.core.settings.Settings;
import dev.cistern.core.store.Store;
import dev.cistern.core.store.Stores;
import dev.cistern.core.time.Scheduler;
import dev.cistern.core.time.SystemScheduler;
import dev.cistern.core.transport.Credential;
import dev.cistern.core.transport.NettyNetwork;
import dev.cistern.core.transport.NettyServer;
import dev.cistern.core.transport.Tls;
import dev.cistern.core.wire.Address;
import dev.cistern.core.wire.WorkerDetail;
import dev.cistern.core.wire.WorkerReport;
import dev.cistern.worker.disk.Folder;
import dev.cistern.worker.runtime.Limits;
import dev.cistern.worker.runtime.Platform;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A running cache worker: its logic, given real sockets, threads, disks and a store. */
public final class Worker implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Worker.class);
  private static final int READ_THREADS = 16;
  private static final int MAX_NETWORK_THREADS = 16;

  private final Address address;
  private final Cache cache;
  private final Membership membership;
  private final Parts parts;

  private Worker(Address address, Cache cache, Membership membership, Parts parts) {
    this.cache = cache;
    this.address = address;
    this.membership = membership;
    this.parts = parts;
  }

  /**
   * Returns once it listens, which may be before any coordinator does.
   *
   * @throws SettingException if the port, the folders or the store cannot be used as configured
   */
  public static Worker start(Settings settings) throws IOException {
    return start(settings, Instruments.NONE);
  }

  /** Likewise, with its calls and its store measured. */
  public static Worker start(Settings settings, Instruments instruments) throws IOException {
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

  /** Completes once a leader knows this worker; fails if it refuses the worker's settings. */
  public CompletableFuture<Void> joined() {
    return membership.joined();
  }

  public CompletableFuture<WorkerDetail> detail() {
    return cache.detail();
  }

  /** Takes no more data, offloads what it holds while it goes on serving reads, and stops. */
  @Override
  public void close() {
    parts.close();
  }

  private static Worker assemble(Settings settings, Instruments instruments, Parts parts)
      throws IOException {
    Credential credential = Credential.server(settings.get(ClusterSettings.SECRET));
    List<Address> coordinators = settings.get(ClusterSettings.COORDINATORS);
    Limits limits = WorkerConfig.limits(settings);
    Duration drainTimeout = settings.get(WorkerConfig.DRAIN_TIMEOUT);
    int threads = Math.min(MAX_NETWORK_THREADS, Runtime.getRuntime().availableProcessors());
    Optional<StoreLayout> store = openStore(settings, instruments, parts);
    List<Path> folders = lockFolders(settings, parts);
    Scheduler scheduler = parts.add(new SystemScheduler());
    ExecutorService background = Executors.newCachedThreadPool(named("cistern-background"));
    ExecutorService readers = Executors.newFixedThreadPool(READ_THREADS, named("cistern-read"));
    parts.<AutoCloseable>add(background::shutdownNow);
    parts.<AutoCloseable>add(readers::shutdownNow);
    NettyServer server = parts.add(WorkerConfig.ENDPOINT.bind(settings, threads));
    NettyNetwork network =
        parts.add(
            new NettyNetwork(
                credential,
                new BufferPool(0),
                threads,
                NettyNetwork.DEFAULT_SILENCE_LIMIT,
                Tls.client(settings)));
    Address address = Addresses.of(WorkerConfig.ENDPOINT.reachableName(settings), server.port());
    WorkerReport identity =
        WorkerReport.newBuilder()
            .setAddress(address)
            .setZone(settings.find(WorkerConfig.ZONE).orElse(""))
            .addAllTags(settings.find(WorkerConfig.TAGS).orElse(List.of()))
            .setStore(settings.get(Stores.STORE))
            .build();
    Platform platform = new Platform(scheduler, background, readers, network, store, folders);
    Cache cache = Cache.start(identity, limits, platform);
    parts.<AutoCloseable>add(cache::stop);
    server.serve(credential, cache.router().watchedBy(instruments), cache.admission());
    LOG.info("Worker {} is listening", Addresses.text(address));
    Membership membership =
        Membership.start(cache, new LeaderClient(network, coordinators), scheduler);
    parts.<AutoCloseable>add(membership::stop);
    parts.<AutoCloseable>add(() -> leave(cache, membership, drainTimeout));
    return new Worker(address, cache, membership, parts);
  }

  private static void leave(Cache cache, Membership membership, Duration timeout) {
    CompletableFuture<Boolean> drained = cache.drain().thenApply(done -> true);
    CompletableFuture<Boolean> told = membership.beat().handle((orders, error) -> true);
    if (!drained.completeOnTimeout(false, timeout.toMillis(), TimeUnit.MILLISECONDS).join()) {
      LOG.warn("Leaving with data that is not offloaded, as worker.drain-timeout has passed");
    }
    told.completeOnTimeout(false, 1, TimeUnit.SECONDS).join();
  }

  private static Optional<StoreLayout> openStore(
      Settings settings, Instruments instruments, Parts parts) throws IOException {
    Optional<Store> store = Stores.open(settings).map(instruments::watch);
    if (store.isPresent()) {
      try {
        parts.add(store.get()).check();
      } catch (IOException e) {
        LOG.warn("Starting while the store is down, which delays the offload: {}", e.getMessage());
      }
    }
    return store.map(opened -> new StoreLayout(opened, settings.get(ClusterSettings.CLUSTER)));
  }

  /** One broken disk does not keep a worker from starting on the others. */
  private static List<Path> lockFolders(Settings settings, Parts parts) {
    String name = settings.nameOf(WorkerConfig.DIRS);
    List<Path> usable = new ArrayList<>();
    List<String> failures = new ArrayList<>();
    for (Path folder : settings.get(WorkerConfig.DIRS)) {
      try {
        parts.add(Folder.lock(folder, name));
        usable.add(folder);
      } catch (IOException e) {
        failures.add(folder + " (" + e + ")");
      }
    }
    if (usable.isEmpty()) {
      throw new SettingException("Cannot write to any folder in " + name + ": " + failures);
    }
    failures.forEach(failure -> LOG.warn("Leaving out of {}: {}", name, failure));
    return usable;
  }

  private static DefaultThreadFactory named(String name) {
    return new DefaultThreadFactory(name, true);
  }
}
