package dev.cistern.testkit.fakes;

import dev.cistern.core.model.Ranges;
import dev.cistern.core.segment.StoreLayout;
import dev.cistern.core.store.Content;
import dev.cistern.core.store.NoSuchObjectException;
import dev.cistern.core.store.Store;
import dev.cistern.core.store.StoredObject;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;

/** A store in memory that fails now and then, before or after doing what it was asked. */
public final class FakeStore implements Store {
  public double faultRate;
  public boolean down;

  /** Hears of each key before its object is deleted. */
  public Consumer<String> onDelete = key -> {};

  private long reads;
  private final World world;
  private final NavigableMap<String, byte[]> objects = new TreeMap<>();

  public FakeStore(World world) {
    this.world = world;
  }

  /** The keys of segments, without direct mode's signs of life. */
  public List<String> segments() {
    return objects.entrySet().stream()
        .filter(object -> object.getValue().length > 0)
        .map(Map.Entry::getKey)
        .toList();
  }

  /** How far the segments under a slot's prefix cover its log without a gap. */
  public long coveredPrefix(String prefix) {
    return Ranges.coveredPrefix(
        under(prefix).keySet().stream()
            .flatMap(key -> StoreLayout.parseName(key.substring(prefix.length())).stream())
            .toList());
  }

  public long reads() {
    return reads;
  }

  public void flipBit(String key) {
    world.flipBit(Objects.requireNonNull(objects.get(key)));
  }

  public void lose(String key) {
    objects.remove(key);
  }

  @Override
  public void put(String key, Content content) throws IOException {
    check();
    try (InputStream bytes = content.open()) {
      objects.put(key, bytes.readAllBytes());
    }
    check();
  }

  @Override
  public void read(String key, long offset, ByteBuffer into) throws IOException {
    check();
    reads++;
    byte[] object = objects.get(key);
    if (object == null) {
      throw new NoSuchObjectException(key);
    }
    if (offset + into.remaining() > object.length) {
      throw new EOFException(key);
    }
    if (world.chance(faultRate)) {
      into.put(object, (int) offset, into.remaining() / 2);
      throw new IOException("The store's answer broke off");
    }
    into.put(object, (int) offset, into.remaining());
  }

  @Override
  public List<StoredObject> list(String prefix) throws IOException {
    check();
    return under(prefix).entrySet().stream()
        .map(object -> new StoredObject(object.getKey(), object.getValue().length, Instant.EPOCH))
        .toList();
  }

  @Override
  public void delete(Collection<String> keys) throws IOException {
    check();
    keys.stream().filter(objects::containsKey).forEach(onDelete);
    keys.forEach(objects::remove);
  }

  @Override
  public void deletePrefix(String prefix) throws IOException {
    delete(List.copyOf(under(prefix).keySet()));
  }

  @Override
  public void check() throws IOException {
    if (down || world.chance(faultRate)) {
      throw new IOException("The store is down");
    }
  }

  @Override
  public void close() {}

  private NavigableMap<String, byte[]> under(String prefix) {
    return objects.subMap(prefix, true, prefix + Character.MAX_VALUE, false);
  }
}
