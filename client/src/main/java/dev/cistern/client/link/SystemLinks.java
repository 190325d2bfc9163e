package dev.cistern.client.link;

import dev.cistern.client.ClientConfig;
import dev.cistern.core.memory.BufferPool;
import dev.cistern.core.settings.Settings;
import dev.cistern.core.store.Stores;
import dev.cistern.core.time.SystemScheduler;
import dev.cistern.core.transport.Credential;
import dev.cistern.core.transport.NettyNetwork;
import dev.cistern.core.transport.Tls;
import dev.cistern.core.wire.ApplicationId;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Real threads, sockets and stores. Each is started only when it is first used. */
public final class SystemLinks implements AutoCloseable {
  public static final int POOL_BYTES = 64 << 20;
  private static final int BLOCKING_THREADS = 32;

  private final SystemScheduler scheduler = new SystemScheduler();
  private final BufferPool pool;
  private final ThreadPoolExecutor blocking =
      new ThreadPoolExecutor(
          BLOCKING_THREADS,
          BLOCKING_THREADS,
          30,
          TimeUnit.SECONDS,
          new LinkedBlockingQueue<>(),
          new DefaultThreadFactory("cistern-store", true) {
            // Not the loader of whichever task came first, which may be closed when its job ends.
            private final ClassLoader loader = Thread.currentThread().getContextClassLoader();

            @Override
            public Thread newThread(Runnable work) {
              Thread thread = super.newThread(work);
              thread.setContextClassLoader(loader);
              return thread;
            }
          });
  private final NettyNetwork network;
  private final Links links;

  /** Keeps direct buffers for reuse only while all of them together are under {@code poolBytes}. */
  public SystemLinks(
      ApplicationId id,
      Credential credential,
      Tls tls,
      Settings settings,
      int threads,
      long poolBytes) {
    pool = new BufferPool(poolBytes);
    ClientConfig config = ClientConfig.from(settings);
    blocking.allowCoreThreadTimeOut(true);
    network = new NettyNetwork(credential, pool, threads, NettyNetwork.DEFAULT_SILENCE_LIMIT, tls);
    StoreAccess store = new StoreAccess(shared -> Stores.open(settings.orElse(shared)), blocking);
    links = new Links(id, config, network, scheduler, blocking, pool, store);
  }

  public Links links() {
    return links;
  }

  @Override
  public void close() {
    network.close();
    scheduler.close();
    blocking.shutdownNow();
    links.store().close();
    pool.close();
  }
}
