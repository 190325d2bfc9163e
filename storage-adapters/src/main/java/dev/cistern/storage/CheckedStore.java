package dev.cistern.storage;

import dev.cistern.core.store.Content;
import dev.cistern.core.store.Store;
import dev.cistern.core.store.StoredObject;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Guards a store against its callers: no key leads out of the root, and a content's stream throws
 * unless it has exactly the announced length. Empty reads and deletes never reach the store.
 */
public final class CheckedStore implements Store {
  private static final Pattern NAME = Pattern.compile("(?!\\.\\.?$)[A-Za-z0-9._-]+");

  private final Store store;

  public CheckedStore(Store store) {
    this.store = store;
  }

  @Override
  public void put(String key, Content content) throws IOException {
    checkKey(key);
    store.put(key, new ExactContent(content));
  }

  @Override
  public void read(String key, long offset, ByteBuffer into) throws IOException {
    checkKey(key);
    if (offset < 0 || offset > Long.MAX_VALUE - into.remaining()) {
      throw new IllegalArgumentException("Cannot read " + key + " at offset " + offset);
    }
    if (into.hasRemaining()) {
      store.read(key, offset, into);
    }
  }

  /** The empty prefix lists the whole store. */
  @Override
  public List<StoredObject> list(String prefix) throws IOException {
    if (!prefix.isEmpty()) {
      checkPrefix(prefix);
    }
    // Other names are unfinished uploads, folder markers, or not Cistern's at all.
    return store.list(prefix).stream().filter(object -> isKey(object.key())).toList();
  }

  @Override
  public void delete(Collection<String> keys) throws IOException {
    keys.forEach(CheckedStore::checkKey);
    if (!keys.isEmpty()) {
      store.delete(keys);
    }
  }

  @Override
  public void deletePrefix(String prefix) throws IOException {
    checkPrefix(prefix);
    store.deletePrefix(prefix);
  }

  @Override
  public void check() throws IOException {
    store.check();
  }

  @Override
  public void close() throws IOException {
    store.close();
  }

  private static boolean isKey(String text) {
    for (String name : text.split("/", -1)) {
      if (!NAME.matcher(name).matches()) {
        return false;
      }
    }
    return true;
  }

  private static void checkKey(String key) {
    if (!isKey(key)) {
      throw new IllegalArgumentException(
          "'" + key + "' is not a key: names of letters, digits, '.', '-' and '_', joined by '/'");
    }
  }

  private static void checkPrefix(String prefix) {
    if (!prefix.endsWith("/") || !isKey(prefix.substring(0, prefix.length() - 1))) {
      throw new IllegalArgumentException("'" + prefix + "' is not a prefix: a key and a slash");
    }
  }
}
