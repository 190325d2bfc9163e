package dev.cistern.worker.disk;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.cistern.core.memory.SharedLoads;
import dev.cistern.core.settings.SettingException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The blocking work on a cache folder as a whole. */
public final class Folder {
  private static final int PROBE_BYTES = 4096;

  static final class FullException extends IOException {
    FullException(IOException cause) {
      super("The disk is full", cause);
    }
  }

  private Folder() {}

  /** Makes the folder if need be, and keeps other workers out until the result is closed. */
  public static FileChannel lock(Path directory, String settingName) throws IOException {
    FileChannel channel =
        FileChannel.open(Files.createDirectories(directory).resolve("lock"), CREATE, WRITE);
    boolean locked = false;
    try {
      locked = channel.tryLock() != null;
    } catch (OverlappingFileLockException e) {
      // Held within this process, which is the same mistake.
    } finally {
      if (!locked) {
        channel.close();
      }
    }
    if (!locked) {
      throw new SettingException(
          "The folder %s is in use by another worker, or listed twice. Change %s."
              .formatted(directory, settingName));
    }
    return channel;
  }

  /** Runs a write of so many bytes, and tells a full disk from a broken one if it fails. */
  static <T> T write(Path directory, long bytes, SharedLoads.Load<T> write) throws IOException {
    try {
      return write.run();
    } catch (IOException e) {
      throw usable(directory) < bytes + PROBE_BYTES ? new FullException(e) : e;
    }
  }

  /** Writes through to the device, and returns the usable space. */
  static long probe(Path directory) throws IOException {
    try (FileChannel channel = FileChannel.open(directory.resolve("probe"), CREATE, WRITE)) {
      channel.write(ByteBuffer.allocate(PROBE_BYTES), 0);
      channel.force(false);
    } catch (IOException e) {
      if (usable(directory) >= PROBE_BYTES) {
        throw e;
      }
    }
    return usable(directory);
  }

  private static long usable(Path directory) throws IOException {
    return Files.getFileStore(directory).getUsableSpace();
  }

  /** Files with other names are not the worker's, and are left alone. */
  static List<FileName> segments(Path directory) throws IOException {
    try (Stream<Path> files = Files.list(directory)) {
      return files
          .map(file -> file.getFileName().toString())
          .sorted()
          .flatMap(name -> FileName.parse(name).stream())
          .toList();
    }
  }
}
