package dev.cistern.client.link;

import dev.cistern.core.model.CisternException;
import dev.cistern.core.segment.StoreLayout;
import dev.cistern.core.settings.SettingException;
import dev.cistern.core.store.Store;
import dev.cistern.core.store.Stores;
import dev.cistern.core.wire.ErrorCode;
import dev.cistern.core.wire.StoreLocation;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A client's own way into the store, opened at first use: most clients never need it. */
public final class StoreAccess implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(StoreAccess.class);

  private final Opener opener;
  private final Executor blocking;
  private @Nullable StoreLayout layout;
  private boolean closed;

  /** Opens the store that the cluster's settings describe. */
  public interface Opener {
    Optional<Store> open(Map<String, String> shared) throws IOException;
  }

  /** Something to do with the store. */
  public interface Work<T> {
    T run(StoreLayout layout) throws IOException;
  }

  /** Like {@link Work}, with no result. */
  public interface Action {
    void run(StoreLayout layout) throws IOException;
  }

  public StoreAccess(Opener opener, Executor blocking) {
    this.opener = opener;
    this.blocking = blocking;
  }

  public static boolean exists(StoreLocation location) {
    return !Stores.NONE.equalsIgnoreCase(
        location.getSettingsOrDefault(Stores.STORE.key(), Stores.NONE));
  }

  /** Works off the caller's thread. Trouble with the store comes back as {@code STORE_FAILED}. */
  public <T> CompletableFuture<T> run(StoreLocation location, Work<T> work) {
    return CompletableFuture.completedFuture(location)
        .thenApplyAsync(
            where -> {
              try {
                return work.run(open(where));
              } catch (IOException | SettingException e) {
                throw new CisternException(
                    ErrorCode.STORE_FAILED, "The store failed: " + e.getMessage(), e);
              }
            },
            blocking);
  }

  public CompletableFuture<Void> perform(StoreLocation location, Action action) {
    return run(
            location,
            in -> {
              action.run(in);
              return in;
            })
        .thenRun(() -> {});
  }

  /** May block. */
  public synchronized StoreLayout open(StoreLocation location) throws IOException {
    if (closed) {
      throw new IOException("this client has closed");
    }
    if (layout == null) {
      Store store =
          opener
              .open(location.getSettingsMap())
              .orElseThrow(() -> new IOException("there is none"));
      layout = new StoreLayout(store, location.getCluster());
    }
    return layout;
  }

  @Override
  public synchronized void close() {
    closed = true;
    try {
      if (layout != null) {
        layout.store().close();
      }
    } catch (IOException e) {
      LOG.warn("Could not close the store", e);
    }
  }
}
