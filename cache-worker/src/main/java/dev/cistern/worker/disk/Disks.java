package dev.cistern.worker.disk;

import dev.cistern.core.wire.Interval;
import dev.cistern.core.wire.SlotId;
import dev.cistern.worker.runtime.Context;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A worker's disks together, under one limit. Any segment may go to any of them. */
public final class Disks {
  private final Context context;
  private final List<Disk> all;
  private long nextSerial;

  public Disks(Context context) {
    this.context = context;
    this.all = context.platform().directories().stream().map(at -> new Disk(context, at)).toList();
  }

  public List<Disk> all() {
    return all;
  }

  /** The whole segments that an earlier run left. Blocks. */
  public List<SegmentFile> recover() {
    List<SegmentFile> files = all.stream().flatMap(disk -> disk.recover().stream()).toList();
    nextSerial = 1 + files.stream().mapToLong(file -> file.name().serial()).max().orElse(0);
    return files;
  }

  public void tick() {
    all.forEach(Disk::tick);
  }

  /** Whether some disk has room for so much now, though it may be busy. */
  public boolean fits(long bytes) {
    return withRoom(bytes).findAny().isPresent();
  }

  /** Space for a file on the emptiest disk that can be written now. */
  public Optional<SegmentFile> claim(SlotId slot, Interval interval, long bytes) {
    return withRoom(bytes)
        .filter(Disk::canWrite)
        .max(Comparator.comparingLong(Disk::room))
        .map(disk -> disk.claim(new FileName(slot, interval, nextSerial++), bytes));
  }

  /** Whether so much would not fit under the cache's limit, even after the deletes under way. */
  public boolean lacks(long bytes) {
    long staying = 0;
    for (Disk disk : all) {
      staying += disk.used() - disk.evicted();
    }
    return staying + bytes > context.limits().cache();
  }

  /** Whether so much would take a disk under its reserve, even after the deletes under way. */
  public boolean lacks(Disk disk, long bytes) {
    return disk.isHealthy() && disk.room() + disk.evicted() < bytes;
  }

  /** False when each disk has failed, or cannot get above its reserve by evicting. */
  public boolean isAnyInService() {
    for (Disk disk : all) {
      if (disk.isHealthy() && disk.room() + disk.reclaimable() >= context.limits().segment()) {
        return true;
      }
    }
    return false;
  }

  public long used() {
    return all.stream().mapToLong(Disk::used).sum();
  }

  /** Room for new data, evictable cache included. */
  public long usable() {
    long onDisks = healthy().mapToLong(Disks::usable).sum();
    long pinned = used() - all.stream().mapToLong(Disk::reclaimable).sum();
    return Math.max(0, Math.min(onDisks, context.limits().cache() - pinned));
  }

  /** Each working disk's part of {@link #usable}. */
  public List<Long> usableByDisk() {
    double allowed =
        (double) usable() / (double) Math.max(1, healthy().mapToLong(Disks::usable).sum());
    return healthy().map(disk -> Math.round((double) usable(disk) * allowed)).toList();
  }

  /** The time that one MiB has lately taken to write. */
  public long flushMicros() {
    return Math.round(healthy().mapToLong(disk -> disk.flushes().micros()).average().orElse(0));
  }

  private static long usable(Disk disk) {
    return Math.max(0, disk.room() + disk.reclaimable());
  }

  private Stream<Disk> withRoom(long bytes) {
    boolean underLimit = bytes <= context.limits().cache() - used();
    return healthy().filter(disk -> underLimit && disk.room() >= bytes);
  }

  private Stream<Disk> healthy() {
    return all.stream().filter(Disk::isHealthy);
  }
}
