package dev.cistern.storage.file;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.cistern.core.store.Content;
import dev.cistern.core.store.StoredObject;
import dev.cistern.storage.Folders;
import dev.cistern.storage.Streams;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Folders on a local or network file system. Takes no locks, which NFS handles badly. */
final class MountedFolders implements Folders {
  /** Each lost race means that somebody else's delete has finished, so the next try is at once. */
  private static final int CREATE_TRIES = 100;

  /** The JDK reads into a heap buffer through a direct one of that size, and keeps it. */
  private static final int MAX_READ_BYTES = 1 << 20;

  /** What NFS renames a file to if it is deleted while open. It goes when the file is closed. */
  private static final Pattern NFS_LEFTOVER = Pattern.compile("\\.nfs\\p{XDigit}{16,}");

  private final Path root;

  MountedFolders(Path root) {
    this.root = root;
  }

  @Override
  public boolean rootExists() {
    return Files.isDirectory(root);
  }

  @Override
  public void createRoot() throws IOException {
    Path existing = root;
    while (!Files.exists(existing) && existing.getParent() != null) {
      existing = existing.getParent();
    }
    if (!Files.isDirectory(existing)) {
      throw new FileAlreadyExistsException(existing.toString());
    }
    if (!existing.equals(root)) {
      requireWritable(existing);
      Files.createDirectories(existing.toRealPath().resolve(existing.relativize(root)));
    }
  }

  @Override
  public void checkWritable() throws IOException {
    requireWritable(root);
  }

  @Override
  public void write(String file, Content content) throws IOException {
    try (FileChannel channel = create(file)) {
      Streams.copy(content, Channels.newOutputStream(channel));
      channel.force(false);
    }
  }

  @Override
  public void rename(String from, String to) throws IOException {
    Files.move(root.resolve(from), root.resolve(to), ATOMIC_MOVE);
  }

  @Override
  public void read(String file, long offset, ByteBuffer into) throws IOException {
    try (FileChannel channel = open(file)) {
      Streams.fill(into, offset, MAX_READ_BYTES, (at, part) -> channel.read(part, at));
    }
  }

  @Override
  public void list(String folder, Consumer<StoredObject> files) throws IOException {
    revalidate(folder);
    collect(folder, files);
  }

  @Override
  public void deleteFile(String file) throws IOException {
    Files.deleteIfExists(root.resolve(file));
  }

  @Override
  public void deleteTree(String folder) throws IOException {
    revalidate(folder);
    remove(folder);
  }

  @Override
  public boolean deleteIfEmpty(String folder) throws IOException {
    Path path = root.resolve(folder);
    if (!Files.isDirectory(path, NOFOLLOW_LINKS)) {
      return Files.notExists(path, NOFOLLOW_LINKS);
    }
    try {
      Files.deleteIfExists(path);
      return true;
    } catch (DirectoryNotEmptyException e) {
      return false;
    }
  }

  @Override
  public void close() {}

  private static void requireWritable(Path folder) throws AccessDeniedException {
    if (!Files.isWritable(folder)) {
      throw new AccessDeniedException(folder.toString(), null, "not writable");
    }
  }

  /** A folder can be pruned at any time until the file is in it. */
  private FileChannel create(String file) throws IOException {
    for (int tries = 1; ; tries++) {
      try {
        if (tries > 1) {
          createFolders(file);
        }
        return FileChannel.open(root.resolve(file), CREATE_NEW, WRITE);
      } catch (NoSuchFileException e) {
        if (tries == CREATE_TRIES) {
          throw e;
        }
      }
    }
  }

  private void createFolders(String file) throws IOException {
    for (int end = file.indexOf('/'); end >= 0; end = file.indexOf('/', end + 1)) {
      try {
        Files.createDirectory(root.resolve(file.substring(0, end)));
      } catch (FileAlreadyExistsException e) {
        // If it is no folder, the next step says so.
      }
    }
  }

  private FileChannel open(String file) throws IOException {
    try {
      return FileChannel.open(root.resolve(file));
    } catch (NoSuchFileException e) {
      revalidate(file);
      return FileChannel.open(root.resolve(file));
    }
  }

  /**
   * An NFS client remembers that a name was absent, even after another machine has created it.
   * Opening each folder on the way makes the client ask the server again.
   */
  private void revalidate(String path) throws IOException {
    try {
      reopen(root);
      for (int end = path.indexOf('/'); end >= 0; end = path.indexOf('/', end + 1)) {
        Path folder = root.resolve(path.substring(0, end));
        if (Files.isRegularFile(folder)) {
          return;
        }
        reopen(folder);
      }
    } catch (NoSuchFileException e) {
      // The answer was fresh, so the path is really absent.
    }
  }

  private static void reopen(Path folder) throws IOException {
    try (DirectoryStream<Path> unread = Files.newDirectoryStream(folder)) {
      // Opening is all that it takes.
    }
  }

  private void collect(String folder, Consumer<StoredObject> files) throws IOException {
    for (String path : entries(folder)) {
      try {
        BasicFileAttributes entry =
            Files.readAttributes(root.resolve(path), BasicFileAttributes.class, NOFOLLOW_LINKS);
        if (entry.isDirectory()) {
          collect(path + "/", files);
        } else if (entry.isRegularFile()) {
          files.accept(new StoredObject(path, entry.size(), entry.lastModifiedTime().toInstant()));
        }
      } catch (NoSuchFileException e) {
        // Deleted or renamed since the folder was read.
      }
    }
  }

  /** Follows no link. A folder stays if a writer has just put something new in it. */
  private void remove(String folder) throws IOException {
    if (!Files.isDirectory(root.resolve(folder), NOFOLLOW_LINKS)) {
      return;
    }
    for (String path : entries(folder)) {
      if (Files.isDirectory(root.resolve(path), NOFOLLOW_LINKS)) {
        remove(path + "/");
      } else {
        deleteFile(path);
      }
    }
    deleteIfEmpty(folder);
  }

  private List<String> entries(String folder) throws IOException {
    List<String> paths = new ArrayList<>();
    if (Files.isRegularFile(root.resolve(folder))) {
      return paths;
    }
    try (DirectoryStream<Path> stream = Files.newDirectoryStream(root.resolve(folder))) {
      for (Path entry : stream) {
        String name = entry.getFileName().toString();
        if (!NFS_LEFTOVER.matcher(name).matches()) {
          paths.add(folder + name);
        }
      }
    } catch (NoSuchFileException e) {
      return List.of();
    } catch (DirectoryIteratorException e) {
      throw new IOException("Cannot list " + root.resolve(folder), e);
    }
    return paths;
  }
}
