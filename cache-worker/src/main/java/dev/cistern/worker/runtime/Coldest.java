package dev.cistern.worker.runtime;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;

/** What a tier may evict, in the order in which Caffeine would give it up. Thread-safe. */
public final class Coldest<T> {
  private final Cache<Long, T> cache;
  private final ToLongFunction<T> serial;

  /** Keyed by serial number, since identity hashes would make the order differ between runs. */
  public Coldest(long capacity, ToLongFunction<T> serial, ToLongFunction<T> bytes) {
    this.serial = serial;
    // Twice the tier's size: only the tier may remove an entry, as it must free the bytes too.
    this.cache =
        Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumWeight(Math.max(capacity, capacity << 1))
            .<Long, T>weigher(
                (key, item) -> (int) Math.min(Integer.MAX_VALUE, bytes.applyAsLong(item)))
            .build();
  }

  public void add(T item) {
    cache.put(serial.applyAsLong(item), item);
  }

  public void remove(T item) {
    cache.invalidate(serial.applyAsLong(item));
  }

  /** Counts a read, if the item is here. */
  public void touch(T item) {
    T unused = cache.getIfPresent(serial.applyAsLong(item));
  }

  public Optional<T> first(Predicate<T> suitable) {
    return cache
        .policy()
        .eviction()
        .orElseThrow()
        .coldest(entries -> entries.map(Map.Entry::getValue).filter(suitable).findFirst());
  }
}
