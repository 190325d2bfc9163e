package dev.cistern.client;

import dev.cistern.client.lifecycle.ClusterSlots;
import dev.cistern.client.lifecycle.DirectSlots;
import dev.cistern.client.lifecycle.LifecycleManager;
import dev.cistern.client.lifecycle.Listeners;
import dev.cistern.client.lifecycle.SlotProvider;
import dev.cistern.client.link.Links;
import dev.cistern.client.link.SystemLinks;
import dev.cistern.core.model.CisternException;
import dev.cistern.core.model.Ids;
import dev.cistern.core.rpc.Principal;
import dev.cistern.core.settings.ClusterSettings;
import dev.cistern.core.settings.SettingException;
import dev.cistern.core.settings.Settings;
import dev.cistern.core.store.Stores;
import dev.cistern.core.transport.Admission;
import dev.cistern.core.transport.Credential;
import dev.cistern.core.transport.NettyServer;
import dev.cistern.core.transport.Tls;
import dev.cistern.core.wire.ApplicationId;
import java.net.BindException;
import java.util.HexFormat;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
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
   * @throws SettingException if the settings are wrong, or the cluster or store cannot be used, in
   *     which case the cause is a {@link CisternException} or an {@code IOException}
   */
  public static Application start(
      Settings settings, String name, String bindHost, String advertisedHost, LossHandler onLoss) {
    boolean direct =
        settings.find(ClusterSettings.COORDINATORS).isEmpty()
            && settings.find(Stores.STORE).isPresent();
    Listeners listeners = Listeners.load(settings);
    Tls tls = Tls.client(settings).selfSigned(advertisedHost);
    Enrolment enrolment = direct ? null : new Enrolment(settings, name);
    Credential credential = enrolment == null ? Enrolment.unattached() : enrolment.credential(tls);
    ApplicationId id = ((Principal.Application) credential.principal()).id();
    SystemLinks system = new SystemLinks(id, credential, tls, settings, 1, SystemLinks.POOL_BYTES);
    NettyServer server = null;
    try {
      server = bind(settings, bindHost, tls);
      Links links = system.links();
      SlotProvider slots =
          enrolment == null
              ? DirectSlots.start(links, settings)
              : new ClusterSlots(links, enrolment.register(links));
      LifecycleManager manager = new LifecycleManager(links, slots, onLoss, listeners);
      server.serve(credential, manager.router(), Admission.NO_BODIES);
      String token = HexFormat.of().formatHex(credential.token());
      ApplicationHandle handle =
          new ApplicationHandle(
              Ids.text(id),
              token,
              advertisedHost,
              server.port(),
              direct,
              !listeners.isEmpty(),
              tls.trusted());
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

  /** Tries once whether a new shuffle would find a place, and fails with the reason if not. */
  public CompletableFuture<Void> check() {
    return manager.check();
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

  private static NettyServer bind(Settings settings, String host, Tls tls) {
    int port = settings.get(ClientConfig.PORT);
    try {
      return NettyServer.bind(host, port, 1, tls);
    } catch (BindException e) {
      throw new SettingException(
          "Cannot listen on %s:%d: %s. Check %s."
              .formatted(host, port, e.getMessage(), settings.nameOf(ClientConfig.PORT)));
    }
  }
}
