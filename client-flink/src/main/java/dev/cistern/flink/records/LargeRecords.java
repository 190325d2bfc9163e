package dev.cistern.flink.records;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Joins the pieces of large records. Those of many producers and partitions arrive interleaved, and
 * a channel must get each record's back to back, so they wait in temporary files.
 */
public final class LargeRecords implements Closeable {
  // Java copies each read or write through a direct buffer of its size, which the thread keeps.
  private static final int CHUNK_BYTES = 64 << 10;

  private final Path folder;
  private final Map<Source, Path> incomplete = new HashMap<>();
  private @Nullable InputStream complete;

  private record Source(int producer, int partition) {}

  public LargeRecords(Path folder) {
    this.folder = folder;
  }

  /** After a last piece, {@link #nextChunk} must be called until it returns null. */
  public void add(int producer, int partition, ByteBuffer piece, boolean last) throws IOException {
    Source source = new Source(producer, partition);
    Path file = incomplete.get(source);
    if (file == null) {
      file = Files.createTempFile(folder, "cistern-record-", null);
      incomplete.put(source, file);
    }
    try (OutputStream out = Files.newOutputStream(file, APPEND)) {
      for (int at = piece.position(); at < piece.limit(); at += CHUNK_BYTES) {
        out.write(
            piece.array(), piece.arrayOffset() + at, Math.min(CHUNK_BYTES, piece.limit() - at));
      }
    }
    if (last) {
      complete = Files.newInputStream(file, DELETE_ON_CLOSE);
      incomplete.remove(source);
    }
  }

  /** The next bytes of the record that was last completed, if there are any. */
  public @Nullable ByteBuffer nextChunk() throws IOException {
    if (complete == null) {
      return null;
    }
    byte[] chunk = new byte[CHUNK_BYTES];
    int length = complete.readNBytes(chunk, 0, CHUNK_BYTES);
    if (length > 0) {
      return ByteBuffer.wrap(chunk, 0, length);
    }
    complete.close();
    complete = null;
    return null;
  }

  public boolean hasIncomplete() {
    return !incomplete.isEmpty();
  }

  @Override
  public void close() throws IOException {
    if (complete != null) {
      complete.close();
    }
    for (Path file : incomplete.values()) {
      Files.deleteIfExists(file);
    }
  }
}
