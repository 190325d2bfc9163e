package dev.cistern.storage;

import dev.cistern.core.store.Content;
import dev.cistern.core.store.StoredObject;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.function.Consumer;

/**
 * What {@link FolderStore} needs of a file system. Paths are relative to the root, and a folder's
 * path ends with a slash. Other machines may create and delete folders at any moment.
 */
public interface Folders extends Closeable {
  boolean rootExists() throws IOException;

  /**
   * Creates the root unless it exists.
   *
   * @throws java.nio.file.FileAlreadyExistsException if a file is in the way
   */
  void createRoot() throws IOException;

  /** Throws {@link java.nio.file.AccessDeniedException} unless the root can be written to. */
  void checkWritable() throws IOException;

  /** Writes a new file durably, creating its folders. */
  void write(String file, Content content) throws IOException;

  /** Renames atomically. If the target exists, it has the same bytes and either copy may stay. */
  void rename(String from, String to) throws IOException;

  /**
   * Reads until the buffer is full or the file ends.
   *
   * @throws java.nio.file.NoSuchFileException if there is no such file
   */
  void read(String file, long offset, ByteBuffer into) throws IOException;

  /** Reports the files under a folder at any depth, or none if the folder does not exist. */
  void list(String folder, Consumer<StoredObject> files) throws IOException;

  /** Deletes a file if it exists. */
  void deleteFile(String file) throws IOException;

  /** Deletes a folder, if it exists, with all that is in it. */
  void deleteTree(String folder) throws IOException;

  /** Deletes a folder if it is empty, atomically, and tells whether it is gone. */
  boolean deleteIfEmpty(String folder) throws IOException;
}
