package dev.cistern.cli.local;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.cistern.core.settings.SettingException;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.SecureRandom;
import java.util.HexFormat;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;

/** A local cluster's folder, locked against a second cluster for as long as this is open. */
final class Folder implements Closeable {
  static final String SPARK_PROPERTIES = "spark.properties";

  /** The files that say that something is running. */
  private static final String MARKERS = "{" + SPARK_PROPERTIES + ",worker-*.pid,coordinator-*.pid}";

  private static final String ZOOKEEPER_DATA = "local.zookeeper";
  private static final String SECRET = "local.secret";
  private static final int SECRET_BYTES = 32;

  private final Path dir;
  private final FileChannel lock;

  private Folder(Path dir, FileChannel lock) {
    this.dir = dir;
    this.lock = lock;
  }

  static Folder claim(Path dir) throws IOException {
    FileChannel lock;
    try {
      lock = FileChannel.open(Files.createDirectories(dir).resolve("local.lock"), CREATE, WRITE);
    } catch (IOException e) {
      throw new SettingException("Cannot use " + dir + " as a folder (--dir): " + e, e);
    }
    if (lock.tryLock() == null) {
      lock.close();
      throw new SettingException(
          "Another local cluster is running in " + dir + ". Stop it, or choose another --dir.");
    }
    Folder folder = new Folder(dir, lock);
    folder.deleteMarkers();
    return folder;
  }

  Path resolve(String name) {
    return dir.resolve(name);
  }

  /** The file appears whole, and nobody but its owner can ever have opened it. */
  Path write(String name, String text) throws IOException {
    Path draft = Files.createTempFile(dir, "." + name, null, permissions("rw-------"));
    return Files.move(Files.writeString(draft, text), resolve(name), ATOMIC_MOVE);
  }

  /**
   * The given secret, or else the last run's, or else a new one. ZooKeeper's data opens only to the
   * secret that it was written with, so a change of secret discards it.
   */
  String settleSecret(@Nullable String given) throws IOException {
    Path file = resolve(SECRET);
    String earlier = Files.exists(file) ? Files.readString(file) : "";
    String secret = given == null ? earlier : given;
    if (secret.isEmpty()) {
      byte[] bytes = new byte[SECRET_BYTES];
      new SecureRandom().nextBytes(bytes);
      secret = HexFormat.of().formatHex(bytes);
    }
    if (!secret.equals(earlier)) {
      FileUtils.deleteDirectory(resolve(ZOOKEEPER_DATA).toFile());
      write(SECRET, secret);
    }
    return secret;
  }

  Path zooKeeperData() throws IOException {
    return Files.createDirectories(resolve(ZOOKEEPER_DATA), permissions("rwx------"));
  }

  @Override
  public void close() throws IOException {
    try (lock) {
      if (Files.isDirectory(dir)) {
        deleteMarkers();
      }
    }
  }

  private static FileAttribute<?> permissions(String text) {
    return PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(text));
  }

  private void deleteMarkers() throws IOException {
    try (DirectoryStream<Path> markers = Files.newDirectoryStream(dir, MARKERS)) {
      for (Path marker : markers) {
        Files.deleteIfExists(marker);
      }
    }
  }
}
