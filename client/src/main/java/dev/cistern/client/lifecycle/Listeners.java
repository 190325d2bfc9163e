package dev.cistern.client.lifecycle;

import dev.cistern.client.ClientConfig;
import dev.cistern.client.ShuffleListener;
import dev.cistern.core.settings.SettingException;
import dev.cistern.core.settings.Settings;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The user's listeners, on a thread of their own so that none can hold up a shuffle. */
public final class Listeners implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Listeners.class);
  private static final int MAX_QUEUED_EVENTS = 100_000;

  private final List<ShuffleListener> listeners;
  private final ExecutorService thread =
      new ThreadPoolExecutor(
          1,
          1,
          0,
          TimeUnit.SECONDS,
          new ArrayBlockingQueue<>(MAX_QUEUED_EVENTS),
          new DefaultThreadFactory("cistern-listeners", true),
          (event, executor) -> LOG.warn("A shuffle listener is too slow; an event was dropped"));

  public Listeners(List<ShuffleListener> listeners) {
    this.listeners = listeners;
  }

  public static Listeners load(Settings settings) {
    return new Listeners(
        settings.find(ClientConfig.LISTENERS).orElse(List.of()).stream()
            .map(name -> create(name, settings))
            .toList());
  }

  public boolean isEmpty() {
    return listeners.isEmpty();
  }

  void tell(Consumer<ShuffleListener> event) {
    for (ShuffleListener listener : listeners) {
      thread.execute(
          () -> {
            try {
              event.accept(listener);
            } catch (RuntimeException e) {
              LOG.warn("The shuffle listener {} failed", listener.getClass().getName(), e);
            }
          });
    }
  }

  /** Gives the listeners a few seconds to hear what is still queued. */
  @Override
  public void close() {
    thread.shutdown();
    try {
      thread.awaitTermination(5, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private static ShuffleListener create(String name, Settings settings) {
    try {
      return Class.forName(name, true, Thread.currentThread().getContextClassLoader())
          .asSubclass(ShuffleListener.class)
          .getConstructor()
          .newInstance();
    } catch (ReflectiveOperationException | ClassCastException e) {
      throw new SettingException(
          "Cannot make a ShuffleListener of %s, named in %s: %s"
              .formatted(name, settings.nameOf(ClientConfig.LISTENERS), e),
          e);
    }
  }
}
