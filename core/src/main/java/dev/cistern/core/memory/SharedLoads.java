package dev.cistern.core.memory;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A cache of slow loads. The first thread to miss loads the value, and others wait for it. Unlike
 * {@link Cache#get}, that holds up no other key, and failures keep their type and are not logged.
 */
public final class SharedLoads<K, V> {
  private final Cache<K, V> cache;
  private final Map<K, CompletableFuture<Void>> loading = new ConcurrentHashMap<>();

  /** May block. */
  public interface Load<V> {
    V run() throws IOException;
  }

  public SharedLoads(Caffeine<K, V> policy) {
    this.cache = policy.executor(Runnable::run).build();
  }

  public Cache<K, V> cache() {
    return cache;
  }

  public V get(K key, Load<V> load) throws IOException {
    V value = cache.getIfPresent(key);
    if (value != null) {
      return value;
    }
    CompletableFuture<Void> mine = new CompletableFuture<>();
    CompletableFuture<Void> earlier = loading.putIfAbsent(key, mine);
    try {
      if (earlier != null) {
        earlier.join();
      }
      value = cache.getIfPresent(key);
      if (value == null) {
        value = load.run();
        cache.put(key, value);
      }
      return value;
    } finally {
      loading.remove(key, mine);
      mine.complete(null);
    }
  }
}
