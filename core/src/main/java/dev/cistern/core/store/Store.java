package dev.cistern.core.store;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.List;

/**
 * Where shuffles live: write once, read a range, list a prefix, delete.
 *
 * <p>Keys are relative to the store's URI: names of letters, digits, dots, dashes and underscores,
 * joined by slashes. A prefix is such a key with a slash at its end. Calls block, come from many
 * threads at once, and must end in bounded time. An error must never look like absence: when in
 * doubt, throw.
 */
public interface Store extends Closeable {
  /**
   * Writes an object, which appears whole or not at all. If the content's stream throws, the write
   * is aborted and leaves nothing. A key may be written again, but only with the same bytes.
   */
  void put(String key, Content content) throws IOException;

  /**
   * Fills the rest of the buffer with the object's bytes from the offset on.
   *
   * @throws NoSuchObjectException if the store answered that there is no such object
   * @throws java.io.EOFException if the object ends before the buffer is full
   */
  void read(String key, long offset, ByteBuffer into) throws IOException;

  /** Every finished object under the prefix, at any depth, in any order. */
  List<StoredObject> list(String prefix) throws IOException;

  /** Deletes objects. A key that does not exist counts as deleted. */
  void delete(Collection<String> keys) throws IOException;

  /** Deletes everything under the prefix, with whatever crashed writers left there. */
  void deletePrefix(String prefix) throws IOException;

  /**
   * Makes sure, quickly, that the store can be used.
   *
   * @throws dev.cistern.core.settings.SettingException if a setting is to blame, as with a missing
   *     bucket or refused credentials
   * @throws IOException if the store may only be down
   */
  void check() throws IOException;
}
