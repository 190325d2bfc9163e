package dev.cistern.client;

import dev.cistern.client.lifecycle.ClusterSlots;
import dev.cistern.client.lifecycle.DirectSlots;
import dev.cistern.client.lifecycle.LeaseKeeper;
import dev.cistern.client.lifecycle.LifecycleManager;
import dev.cistern.client.lifecycle.Listeners;
import dev.cistern.client.lifecycle.SlotProvider;
import dev.cistern.client.link.Links;
import dev.cistern.client.link.SystemLinks;
import dev.cistern.core.model.Addresses;
import dev.cistern.core.model.CisternException;
import dev.cistern.core.model.Ids;
import dev.cistern.core.rpc.LeaderClient;
import dev.cistern.core.rpc.Principal;
import dev.cistern.core.settings.ClusterSettings;
import dev.cistern.core.settings.SettingException;
import dev.cistern.core.settings.Settings;
import dev.cistern.core.store.Stores;
import dev.cistern.core.transport.Admission;
import dev.cistern.core.transport.Credential;
import dev.cistern.core.transport.NettyServer;
import dev.cistern.core.wire.Address;
import dev.cistern.core.wire.ApplicationId;
import dev.cistern.core.wire.ErrorCode;
import java.net.BindException;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One run of a driver: its lease, and the lifecycle manager that its tasks call. */
public final class Application implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Application.class);
  private static final int CLOSE_SECONDS = 30;

  private final ApplicationHandle handle;
  private final SystemLinks system;
  private final NettyServer server;
  private final Listeners listeners;
  private final LifecycleManager manager;

  private Application(
      ApplicationHandle handle,
      SystemLinks system,
      NettyServer server,
      Listeners listeners,
      LifecycleManager manager) {
    this.handle = handle;
    this.system = system;
    this.server = server;
    this.listeners = listeners;
    this.manager = manager;
  }

  /**
   * Registers a new application, under a fresh id.
   *
   * @throws SettingException if the settings are wrong, or the cluster or store cannot be used
   */
  public static Application start(
      Settings settings, String name, String bindHost, String advertisedHost, LossHandler onLoss) {
    boolean direct =
        settings.find(ClusterSettings.COORDINATORS).isEmpty()
            && settings.find(Stores.STORE).isPresent();
    List<Address> coordinators = direct ? List.of() : settings.get(ClusterSettings.COORDINATORS);
    String secret = direct ? UUID.randomUUID().toString() : settings.get(ClusterSettings.SECRET);
    ApplicationId id = Ids.newApplication(new SecureRandom());
    Credential credential =
        Credential.server(secret).derive(new Principal.Application(id)).orElseThrow();
    Listeners listeners = Listeners.load(settings);
    SystemLinks system = new SystemLinks(id, credential, settings, 1);
    NettyServer server = null;
    try {
      server = bind(settings, bindHost);
      Links links = system.links();
      SlotProvider slots =
          direct
              ? DirectSlots.start(links, settings)
              : new ClusterSlots(links, register(links, settings, coordinators, name));
      LifecycleManager manager = new LifecycleManager(links, slots, onLoss, listeners);
      server.serve(credential, manager.router(), Admission.NO_BODIES);
      String token = HexFormat.of().formatHex(credential.token());
      ApplicationHandle handle =
          new ApplicationHandle(
              Ids.text(id), token, advertisedHost, server.port(), direct, !listeners.isEmpty());
      LOG.info("Cistern serves the shuffles of {}", handle);
      return new Application(handle, system, server, listeners, manager);
    } catch (RuntimeException e) {
      if (server != null) {
        server.close();
      }
      system.close();
      throw e;
    }
  }

  public ApplicationHandle handle() {
    return handle;
  }

  /** Starts to free a shuffle. An unknown id is harmless, and the id may be written again. */
  public void release(int shuffle) {
    manager.release(shuffle);
  }

  /** Like {@link #release}, for an id that is never used again: late writers are refused. */
  public void retire(int shuffle) {
    manager.retire(shuffle);
  }

  /** The attempts that ended and then lost output, as opposed to those still running. */
  public Set<Long> lostAttempts(int shuffle) {
    return manager.lostAttempts(shuffle);
  }

  /** Whether the lease ran out or an operator ended it. All of the data is then gone. */
  public boolean hasExpired() {
    return manager.hasExpired();
  }

  /** Frees all that the application holds; failing that, its lease will. */
  @Override
  public void close() {
    server.close();
    try {
      manager.close().orTimeout(CLOSE_SECONDS, TimeUnit.SECONDS).join();
    } catch (CompletionException e) {
      LOG.warn("Could not clean up {}: {}", handle, CisternException.of(e).getMessage());
    }
    listeners.close();
    system.close();
  }

  private static NettyServer bind(Settings settings, String host) {
    int port = settings.get(ClientConfig.PORT);
    try {
      return NettyServer.bind(host, port, 1);
    } catch (BindException e) {
      throw new SettingException(
          "Cannot listen on %s:%d: %s. Check %s."
              .formatted(host, port, e.getMessage(), settings.nameOf(ClientConfig.PORT)));
    }
  }

  private static LeaseKeeper register(
      Links links, Settings settings, List<Address> coordinators, String name) {
    try {
      return LeaseKeeper.register(links, new LeaderClient(links.network(), coordinators), name)
          .join();
    } catch (CompletionException e) {
      CisternException failure = CisternException.of(e);
      String check =
          failure.code() == ErrorCode.DENIED
              ? settings.nameOf(ClusterSettings.SECRET)
              : settings.nameOf(ClusterSettings.COORDINATORS)
                  + ", which names "
                  + String.join(",", coordinators.stream().map(Addresses::text).toList());
      throw new SettingException(
          "Cannot register with Cistern. " + failure.getMessage() + ". Check " + check + ".");
    }
  }
}
