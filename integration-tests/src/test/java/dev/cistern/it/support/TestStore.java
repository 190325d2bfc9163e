package dev.cistern.it.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cistern.core.settings.Settings;
import dev.cistern.core.store.Store;
import dev.cistern.core.store.StoredObject;
import dev.cistern.core.store.Stores;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A store, by its settings, and a view of what it holds. */
public record TestStore(Map<String, String> settings) {
  public static final TestStore NONE = new TestStore(Map.of("store", "none"));

  /** The settings of a Spark application that uses this store with no servers. */
  public Map<String, String> directMode() {
    Map<String, String> properties = new HashMap<>();
    properties.put("spark.shuffle.manager", "dev.cistern.spark.CisternShuffleManager");
    settings.forEach((key, value) -> properties.put("spark.cistern." + key, value));
    return properties;
  }

  public List<StoredObject> objects() throws IOException {
    try (Store store = open()) {
      return store.list("");
    }
  }

  public long bytes() throws IOException {
    return objects().stream().mapToLong(StoredObject::length).sum();
  }

  /** Whether any object holds this ASCII text. */
  public boolean holds(String text) throws IOException {
    try (Store store = open()) {
      for (StoredObject object : store.list("")) {
        byte[] bytes = new byte[Math.toIntExact(object.length())];
        store.read(object.key(), 0, ByteBuffer.wrap(bytes));
        if (new String(bytes, UTF_8).contains(text)) {
          return true;
        }
      }
      return false;
    }
  }

  private Store open() throws IOException {
    return Stores.open(Settings.of(settings)).orElseThrow();
  }
}
