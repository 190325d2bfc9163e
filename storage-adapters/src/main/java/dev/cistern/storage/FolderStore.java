package dev.cistern.storage;

import dev.cistern.core.store.Content;
import dev.cistern.core.store.NoSuchObjectException;
import dev.cistern.core.store.Store;
import dev.cistern.core.store.StoredObject;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;

/**
 * A store on anything with folders and an atomic rename. An object is written under a temporary
 * name and renamed, and a folder goes with its last file.
 */
public final class FolderStore implements Store {
  private static final String ROOT = "";

  /** No key has a tilde, so an upload can neither collide with an object nor pass for one. */
  private static final String UPLOAD_MARK = "~upload-";

  private final Folders folders;
  private final Location location;
  private volatile boolean sawRoot;

  private FolderStore(Folders folders, Location location) {
    this.folders = folders;
    this.location = location;
  }

  public static Store on(Folders folders, Location location) {
    return new CheckedStore(new FolderStore(folders, location));
  }

  @Override
  public void put(String key, Content content) throws IOException {
    prepareRoot();
    String upload = parentOf(key) + UPLOAD_MARK + UUID.randomUUID();
    try {
      folders.write(upload, content);
      folders.rename(upload, key);
    } catch (IOException | RuntimeException e) {
      discard(upload, e);
      throw e;
    }
  }

  @Override
  public void read(String key, long offset, ByteBuffer into) throws IOException {
    try {
      folders.read(key, offset, into);
    } catch (NoSuchFileException e) {
      requireRoot();
      throw new NoSuchObjectException(key);
    }
    if (into.hasRemaining()) {
      throw location.endsEarly(key);
    }
  }

  @Override
  public List<StoredObject> list(String prefix) throws IOException {
    List<StoredObject> files = new ArrayList<>();
    folders.list(prefix, files::add);
    requireRoot();
    return files;
  }

  @Override
  public void delete(Collection<String> keys) throws IOException {
    requireRoot();
    Set<String> parents = new LinkedHashSet<>();
    for (String key : keys) {
      folders.deleteFile(key);
      parents.add(parentOf(key));
    }
    for (String parent : parents) {
      prune(parent);
    }
  }

  @Override
  public void deletePrefix(String prefix) throws IOException {
    requireRoot();
    folders.deleteTree(prefix);
    prune(parentOf(prefix));
  }

  @Override
  public void check() throws IOException {
    try {
      prepareRoot();
      folders.checkWritable();
    } catch (AccessDeniedException e) {
      throw location.unusable("access is denied (" + e.getMessage() + ")", e);
    } catch (FileAlreadyExistsException e) {
      throw location.unusable(e.getFile() + " is not a folder", e);
    }
  }

  @Override
  public void close() throws IOException {
    folders.close();
  }

  /** Never recreates a root that has gone: its objects would then look absent. */
  private void prepareRoot() throws IOException {
    if (!sawRoot) {
      folders.createRoot();
    }
    requireRoot();
  }

  private void requireRoot() throws IOException {
    if (!folders.rootExists()) {
      throw new IOException("The folder " + location + " is missing. Is it mounted here?");
    }
    sawRoot = true;
  }

  private void discard(String upload, Exception failure) {
    // An interrupt is a usual reason to be here, and would stop the clean-up too.
    boolean interrupted = Thread.interrupted();
    try {
      folders.deleteFile(upload);
      prune(parentOf(upload));
    } catch (IOException e) {
      failure.addSuppressed(e);
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private void prune(String folder) throws IOException {
    String next = folder;
    while (!next.equals(ROOT) && folders.deleteIfEmpty(next)) {
      next = parentOf(next);
    }
  }

  private static String parentOf(String path) {
    return path.substring(0, path.lastIndexOf('/', path.length() - 2) + 1);
  }
}
