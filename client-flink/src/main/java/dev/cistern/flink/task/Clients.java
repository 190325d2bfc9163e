package dev.cistern.flink.task;

import dev.cistern.client.ApplicationHandle;
import dev.cistern.client.ShuffleClient;
import dev.cistern.core.settings.Settings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.apache.flink.util.TemporaryClassLoaderContext;
import org.apache.flink.util.concurrent.ScheduledExecutor;

/**
 * A TaskManager's clients. There is normally one, but tasks of a failed JobManager may outlive the
 * start of its successor. Thread-safe.
 */
final class Clients implements AutoCloseable {
  private static final int IDLE_SECONDS = 60;

  private final Settings settings;
  private final long poolBytes;
  private final ScheduledExecutor timer;
  private final Executor closer;
  private final Map<String, Shared> byApplication = new HashMap<>();
  private boolean closed;

  /** One client. Each {@link #acquire} must be matched by one {@link #release}. */
  final class Shared {
    final ShuffleClient client;
    private int users;
    private Future<?> idleTimer = CompletableFuture.completedFuture(null);

    private Shared(ApplicationHandle application) {
      // The client outlives this job, and must not load classes through the job's loader.
      try (var loader = TemporaryClassLoaderContext.of(Clients.class.getClassLoader())) {
        client = ShuffleClient.connect(application, settings, poolBytes);
      }
    }

    void release() {
      synchronized (Clients.this) {
        if (--users == 0 && !closed) {
          long delay = byApplication.size() == 1 ? IDLE_SECONDS : 0;
          idleTimer = timer.schedule(this::closeIfIdle, delay, TimeUnit.SECONDS);
        }
      }
    }

    private void closeIfIdle() {
      synchronized (Clients.this) {
        if (users == 0 && byApplication.values().remove(this)) {
          idleTimer.cancel(false);
          closer.execute(client::close);
        }
      }
    }
  }

  Clients(Settings settings, long poolBytes, ScheduledExecutor timer, Executor closer) {
    this.settings = settings;
    this.poolBytes = poolBytes;
    this.timer = timer;
    this.closer = closer;
  }

  synchronized Shared acquire(ApplicationHandle application) {
    if (closed) {
      throw new IllegalStateException("The TaskManager is shutting down");
    }
    Shared shared = byApplication.get(application.id());
    if (shared == null) {
      // Their idle buffers count against the same limit on direct memory.
      List.copyOf(byApplication.values()).forEach(Shared::closeIfIdle);
      shared = new Shared(application);
      byApplication.put(application.id(), shared);
    }
    shared.users++;
    shared.idleTimer.cancel(false);
    return shared;
  }

  @Override
  public void close() {
    List<Shared> open;
    synchronized (this) {
      closed = true;
      open = List.copyOf(byApplication.values());
      open.forEach(shared -> shared.idleTimer.cancel(false));
      byApplication.clear();
    }
    open.forEach(shared -> shared.client.close());
  }
}
