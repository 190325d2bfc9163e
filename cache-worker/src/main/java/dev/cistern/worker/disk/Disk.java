package dev.cistern.worker.disk;

import dev.cistern.core.segment.DamagedSegmentException;
import dev.cistern.core.segment.SegmentIndex;
import dev.cistern.core.time.Scheduler;
import dev.cistern.worker.runtime.Context;
import dev.cistern.worker.runtime.Pace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One cache folder's health and space. Only the owner may call it, unless a method says not. */
public final class Disk {
  private static final Logger LOG = LoggerFactory.getLogger(Disk.class);
  private static final Duration PROBE_EVERY = Duration.ofSeconds(2);
  private static final Duration DEADLINE = Duration.ofSeconds(30);
  private static final int MAX_WRITES = 2;

  private final Context context;
  private final Path directory;
  private final Pace flushes;
  private final List<SegmentFile> doomed = new ArrayList<>();
  private volatile boolean healthy = true;
  private long usable;
  private long used;
  private long unwritten;
  private long writtenEver;
  private long evictable;
  private long evicted;
  private int writes;
  private boolean deleting;
  private boolean probing;
  private long probedAt;

  Disk(Context context, Path directory) {
    this.context = context;
    this.directory = directory;
    this.flushes = new Pace(context);
    this.probedAt = context.now();
  }

  public Path directory() {
    return directory;
  }

  /** Any thread may ask. */
  public boolean isHealthy() {
    return healthy;
  }

  /** The bytes of this worker's files. */
  public long used() {
    return used;
  }

  /** What is left above the reserve; negative below it. */
  public long room() {
    return usable - unwritten - context.limits().reserve();
  }

  /** Of {@link #used}, what is safe in the store or on its way out. */
  public long reclaimable() {
    return evictable + evicted;
  }

  /** Keeps the disk out of use until a probe passes. */
  public void fail(Object cause) {
    if (healthy) {
      LOG.warn("Disk {} has failed, and is isolated: {}", directory, cause.toString());
    }
    healthy = false;
    probedAt = context.now();
  }

  /** Fails if the deadline passes, while the write may go on. Completes as a step of the owner. */
  public CompletableFuture<SegmentIndex> write(
      SegmentFile file, SegmentFile.Source source, Runnable whenOver) {
    CompletableFuture<SegmentIndex> result = new CompletableFuture<>();
    long claimed = file.length();
    long startedAt = context.now();
    Runnable late =
        () -> {
          if (!result.isDone()) {
            fail("a write took over " + DEADLINE.toSeconds() + " s");
            result.completeExceptionally(new TimeoutException());
          }
        };
    Scheduler.Timer timer =
        context.platform().scheduler().schedule(DEADLINE, () -> context.owner().execute(late));
    Runnable over =
        () -> {
          timer.cancel();
          writes--;
          unwritten -= claimed;
          usable -= file.length();
          writtenEver += file.length();
          file.release();
          whenOver.run();
        };
    writes++;
    unwritten += claimed;
    file.retain();
    context.work(
        () -> Folder.write(directory, claimed, () -> file.write(source, context.pool())),
        index -> {
          // After the deadline the file was discarded, at the length that it had claimed.
          if (!result.isDone()) {
            used += index.fileLength() - claimed;
            file.setLength(index.fileLength());
          }
          flushes.record(startedAt, index.fileLength());
          over.run();
          result.complete(index);
        },
        error -> {
          over.run();
          if (error instanceof Folder.FullException) {
            // Its files can still be read. The next probe finds out when there is space again.
            usable = 0;
          } else {
            fail(error);
          }
          result.completeExceptionally(error);
        });
    return result;
  }

  /** The file's segment is now in the store, or has stopped being a candidate for eviction. */
  public void countEvictable(long bytes) {
    evictable += bytes;
  }

  /** Gives up the caller's reference. The bytes count as on their way out until they are gone. */
  public void discard(SegmentFile file) {
    evicted += file.length();
    file.release();
  }

  Pace flushes() {
    return flushes;
  }

  long evicted() {
    return evicted;
  }

  boolean canWrite() {
    return writes < MAX_WRITES;
  }

  SegmentFile claim(FileName name, long length) {
    used += length;
    return new SegmentFile(this, name, length);
  }

  /** Blocks, before the worker serves. Torn files are deleted. */
  List<SegmentFile> recover() {
    List<SegmentFile> whole = new ArrayList<>();
    try {
      for (FileName name : Folder.segments(directory)) {
        Path path = directory.resolve(name.toString());
        long length = Files.size(path);
        try {
          new SegmentFile(this, name, length).readIndex();
          whole.add(claim(name, length));
        } catch (DamagedSegmentException e) {
          LOG.warn("Deleting {}: {}", path, e.getMessage());
          Files.delete(path);
        }
      }
      usable = Folder.probe(directory);
    } catch (IOException e) {
      fail(e);
    }
    return whole;
  }

  /** Any thread may call. */
  void delete(SegmentFile file) {
    context
        .owner()
        .execute(
            () -> {
              doomed.add(file);
              deleteDoomed();
            });
  }

  void tick() {
    if (probing && context.hasPassed(DEADLINE, probedAt)) {
      fail("a probe took over " + DEADLINE.toSeconds() + " s");
    } else if (!probing && (healthy || writes == 0) && context.hasPassed(PROBE_EVERY, probedAt)) {
      probe();
    }
  }

  private void probe() {
    probing = true;
    probedAt = context.now();
    long startedAt = probedAt;
    long writtenBefore = writtenEver;
    context.work(
        () -> Folder.probe(directory),
        space -> {
          probing = false;
          usable = space - (writtenEver - writtenBefore);
          // A failure since the probe began has moved the time, and outweighs it.
          if (!healthy && probedAt == startedAt) {
            healthy = true;
            LOG.info("Disk {} is healthy again", directory);
            deleteDoomed();
          }
        },
        error -> {
          probing = false;
          fail(error);
        });
  }

  /** One round at a time, so that a disk that hangs holds one thread. */
  private void deleteDoomed() {
    if (deleting || doomed.isEmpty()) {
      return;
    }
    deleting = true;
    List<SegmentFile> round = List.copyOf(doomed);
    context.work(
        () -> {
          for (SegmentFile file : round) {
            // A folder that has gone may come back, with the file still in it.
            if (!Files.deleteIfExists(file.path()) && !Files.isDirectory(directory)) {
              throw new NoSuchFileException(directory.toString());
            }
          }
          return round;
        },
        deleted -> {
          deleting = false;
          doomed.subList(0, deleted.size()).clear();
          for (SegmentFile file : deleted) {
            used -= file.length();
            evicted -= file.length();
            usable += file.length();
          }
          deleteDoomed();
        },
        error -> {
          deleting = false;
          fail(error);
        });
  }
}
