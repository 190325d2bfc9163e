package dev.cistern.worker.tier;

import dev.cistern.core.segment.IndexCache;
import dev.cistern.worker.disk.Disk;
import dev.cistern.worker.disk.Disks;
import dev.cistern.worker.disk.SegmentFile;
import dev.cistern.worker.log.Copy;
import dev.cistern.worker.log.HeldSegment;
import dev.cistern.worker.runtime.Coldest;
import dev.cistern.worker.runtime.Context;
import dev.cistern.worker.runtime.Tally;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.Collection;
import java.util.Comparator;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.concurrent.Executor;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gives segments their copies and takes them away. A copy is evicted only if there is another, here
 * or in the store.
 */
public final class Holdings {
  private static final Logger LOG = LoggerFactory.getLogger(Holdings.class);

  private final Executor owner;
  private final Disks disks;
  private final Tally tally;
  private final IndexCache<SegmentFile> indexes = new IndexCache<>();
  private final NavigableSet<HeldSegment> onlyInMemory =
      new TreeSet<>(Comparator.comparingLong(HeldSegment::serial));
  private final Coldest<HeldSegment> inBoth;
  private final Coldest<HeldSegment> offloadedFiles;
  private long nextSerial;

  public Holdings(Context context, Disks disks) {
    this.owner = context.owner();
    this.disks = disks;
    this.tally = context.tally();
    long onDisks = context.limits().cache();
    inBoth = new Coldest<>(context.limits().memory(), HeldSegment::serial, HeldSegment::bytes);
    offloadedFiles = new Coldest<>(onDisks, HeldSegment::serial, HeldSegment::bytes);
  }

  /** Any thread may use it. */
  public IndexCache<SegmentFile> indexes() {
    return indexes;
  }

  /** Any thread may call. */
  public void countRead(Copy copy) {
    (copy instanceof Copy.InMemory ? inBoth : offloadedFiles).touch(copy.of());
    (copy instanceof Copy.InMemory ? tally.memoryReads : tally.diskReads).increment();
  }

  public long nextSerial() {
    return nextSerial++;
  }

  public void addFile(HeldSegment segment, SegmentFile file) {
    change(segment, () -> segment.setFile(file));
  }

  public void markOffloaded(HeldSegment segment) {
    change(segment, segment::markOffloaded);
  }

  /** Stops using a copy that is damaged or missing, or a disk that fails. Any thread may call. */
  public void blame(Copy copy, Exception error) {
    if (copy instanceof Copy.OnDisk onDisk
        && error instanceof IOException
        && !(error instanceof NoSuchFileException)) {
      owner.execute(() -> onDisk.file().disk().fail(error));
    } else {
      LOG.warn("Dropping a cached copy: {}", error.toString());
      owner.execute(() -> discard(copy));
    }
  }

  @SuppressWarnings("ReferenceEquality") // A later copy of the same segment is not to blame.
  private void discard(Copy copy) {
    HeldSegment segment = copy.of();
    if (copy == segment.memory()) {
      dropMemory(segment);
    } else if (copy instanceof Copy.OnDisk onDisk && onDisk.file() == segment.file()) {
      dropFile(segment);
    }
  }

  public void remove(HeldSegment segment) {
    dropMemory(segment);
    dropFile(segment);
    segment.markGone();
  }

  /** Keeps only what has no other copy, in case the disk comes back. */
  public void retreatFromFailedDisk(HeldSegment segment) {
    SegmentFile file = segment.file();
    if (file != null
        && !file.disk().isHealthy()
        && (segment.isOffloaded() || segment.memory() != null)) {
      dropFile(segment);
    }
  }

  /** Evicts until so many bytes will fit, on every disk, or nothing evictable is left. */
  public void makeDiskRoom(long bytes) {
    for (Disk disk : disks.all()) {
      while (disks.lacks(disk, bytes) && evictFile(segment -> isOn(segment, disk))) {}
    }
    while (disks.lacks(bytes) && evictFile(segment -> true)) {}
  }

  void addMemory(Copy.InMemory copy) {
    change(copy.of(), () -> copy.of().setMemory(copy));
  }

  /** Oldest first. */
  Collection<HeldSegment> onlyInMemory() {
    return onlyInMemory;
  }

  /** Frees the coldest memory that a working disk also holds, if there is any. */
  boolean evictMemory() {
    Optional<HeldSegment> victim = inBoth.first(Holdings::isOnHealthyDisk);
    victim.ifPresent(this::dropMemory);
    return victim.isPresent();
  }

  void dropMemory(HeldSegment segment) {
    Copy.InMemory copy = segment.memory();
    if (copy != null) {
      change(segment, () -> segment.setMemory(null));
      copy.release();
    }
  }

  private void dropFile(HeldSegment segment) {
    SegmentFile file = segment.file();
    if (file != null) {
      change(segment, () -> segment.setFile(null));
      indexes.remove(file);
      file.disk().discard(file);
    }
  }

  private boolean evictFile(Predicate<HeldSegment> suitable) {
    Optional<HeldSegment> victim = offloadedFiles.first(suitable);
    victim.ifPresent(segment -> tally.evictedBytes.add(segment.bytes()));
    victim.ifPresent(this::dropFile);
    // Or it would be written out again at once, and push out the next.
    victim.ifPresent(this::dropMemory);
    return victim.isPresent();
  }

  /** Keeps the lists above, and the disks' counts, true to the segment. */
  private void change(HeldSegment segment, Runnable change) {
    countEvictable(segment, -1);
    onlyInMemory.remove(segment);
    inBoth.remove(segment);
    offloadedFiles.remove(segment);
    change.run();
    countEvictable(segment, 1);
    boolean hasFile = segment.file() != null;
    if (hasFile && segment.isOffloaded()) {
      offloadedFiles.add(segment);
    }
    if (segment.memory() != null && hasFile) {
      inBoth.add(segment);
    } else if (segment.memory() != null) {
      onlyInMemory.add(segment);
    } else if (!hasFile && segment.batches().isEmpty()) {
      segment.markGone();
    }
  }

  private static void countEvictable(HeldSegment segment, int sign) {
    SegmentFile file = segment.file();
    if (file != null && segment.isOffloaded()) {
      file.disk().countEvictable(sign * file.length());
    }
  }

  private static boolean isOn(HeldSegment segment, Disk disk) {
    SegmentFile file = segment.file();
    return file != null && file.disk().equals(disk);
  }

  private static boolean isOnHealthyDisk(HeldSegment segment) {
    SegmentFile file = segment.file();
    return file != null && file.disk().isHealthy();
  }
}
