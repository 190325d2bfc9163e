package dev.cistern.testkit.fakes;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import com.google.common.jimfs.Configuration;
import com.google.common.jimfs.Jimfs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileSystem;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** A cache folder on a file system in memory, which can be filled, broken and damaged. */
public final class FakeDisk {
  private static final int BLOCK_BYTES = 1024;

  private final FileSystem files;
  private final Path folder;
  private Path place;

  public FakeDisk(long bytes) {
    files =
        Jimfs.newFileSystem(
            Configuration.unix().toBuilder().setBlockSize(BLOCK_BYTES).setMaxSize(bytes).build());
    folder = files.getPath("/cache");
    place = io(() -> Files.createDirectory(folder));
  }

  public Path folder() {
    return folder;
  }

  /** In order of name. */
  public List<Path> segments() {
    return io(
        () -> {
          try (Stream<Path> all = Files.list(place)) {
            return all.filter(file -> file.toString().endsWith(".segment")).sorted().toList();
          }
        });
  }

  public long segmentBytes() {
    return segments().stream().mapToLong(file -> io(() -> Files.size(file))).sum();
  }

  public void rewrite(Path file, UnaryOperator<byte[]> change) {
    io(() -> Files.write(file, change.apply(Files.readAllBytes(file))));
  }

  public void wipe() {
    segments().forEach(file -> io(() -> Files.deleteIfExists(file)));
  }

  /** Another program takes all the space that is left. */
  public void fill() {
    long usable = io(() -> Files.getFileStore(files.getPath("/")).getUsableSpace());
    io(
        () ->
            Files.write(
                files.getPath("/filler"), new byte[Math.toIntExact(usable)], CREATE, APPEND));
  }

  public void free() {
    io(() -> Files.deleteIfExists(files.getPath("/filler")));
  }

  /** Every use of the folder fails until it is mounted again. */
  public void unmount() {
    moveTo(files.getPath("/away"));
  }

  public void mount() {
    moveTo(folder);
  }

  public void close() {
    io(
        () -> {
          files.close();
          return files;
        });
  }

  private void moveTo(Path target) {
    place = io(() -> Files.move(place, target));
  }

  private interface Work<T> {
    T run() throws IOException;
  }

  private static <T> T io(Work<T> work) {
    try {
      return work.run();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
