package dev.cistern.suites.flink.support;

import dev.cistern.client.ShuffleListener;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;

/** What the JobManagers in this JVM have heard from Cistern. */
public final class Heard implements ShuffleListener {
  public static final AtomicLong REGISTERED = new AtomicLong();
  public static final AtomicLong RELEASED = new AtomicLong();
  public static final AtomicLong COMMITTED = new AtomicLong();
  public static final AtomicLong BYTES_READ = new AtomicLong();

  /** The settings, with this listener and any further pairs of key and value. */
  public static Map<String, String> in(Map<String, String> settings, String... more) {
    Map<String, String> all = new HashMap<>(settings);
    all.put("cistern.listeners", Heard.class.getName());
    for (int i = 0; i < more.length; i += 2) {
      all.put(more[i], more[i + 1]);
    }
    return all;
  }

  public static long liveShuffles() {
    return REGISTERED.get() - RELEASED.get();
  }

  @Override
  public void shuffleRegistered(int shuffle, int producers, int partitions) {
    REGISTERED.incrementAndGet();
  }

  @Override
  public void attemptCommitted(int shuffle, int producer, long attempt) {
    COMMITTED.incrementAndGet();
  }

  @Override
  public void readFinished(int shuffle, int start, int end, long bytes) {
    BYTES_READ.addAndGet(bytes);
  }

  @Override
  public void shuffleReleased(int shuffle) {
    RELEASED.incrementAndGet();
  }
}
