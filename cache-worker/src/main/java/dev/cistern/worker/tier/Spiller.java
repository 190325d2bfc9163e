package dev.cistern.worker.tier;

import dev.cistern.worker.disk.Disks;
import dev.cistern.worker.disk.SegmentFile;
import dev.cistern.worker.log.Copy;
import dev.cistern.worker.log.HeldSegment;
import dev.cistern.worker.log.Slot;
import dev.cistern.worker.runtime.Context;
import java.time.Duration;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Writes segments from memory to a disk, when memory runs short or they have grown old. */
public final class Spiller {
  // Most shuffles are read by then. Later, a copy on disk lets a newer one have the memory.
  private static final int SEGMENT_AGES = 3;

  private final Context context;
  private final Disks disks;
  private final Holdings holdings;
  private final Sealer sealer;
  private final Set<HeldSegment> spilling = new HashSet<>();
  private long spillingBytes;

  public Spiller(Context context, Disks disks, Holdings holdings, Sealer sealer) {
    this.context = context;
    this.disks = disks;
    this.holdings = holdings;
    this.sealer = sealer;
  }

  /** Frees memory, or starts to, until pushes of so many bytes would find room to spare. */
  public void relieve(long wanted) {
    while (context.pool().used() + wanted - sealer.unsealedBytes() - spillingBytes
            > context.limits().pressed()
        && freeSome()) {}
  }

  public void spillOld() {
    Duration age = context.limits().segmentAge().multipliedBy(SEGMENT_AGES);
    spillWhile(segment -> context.hasPassed(age, segment.cutAt()));
  }

  /** Returns whether all that has no other copy is on a disk, or cannot be put there. */
  public boolean spillUnoffloaded() {
    spillWhile(segment -> !segment.isOffloaded());
    return spilling.isEmpty();
  }

  private void spillWhile(Predicate<HeldSegment> wanted) {
    while (next(wanted).filter(this::spill).isPresent()) {}
  }

  private boolean freeSome() {
    if (holdings.evictMemory()) {
      return true;
    }
    Optional<HeldSegment> oldest = next(segment -> true);
    Optional<Slot> longest = sealer.longestTail();
    // Short tails are cut last, since each becomes an object in the store.
    if (longest.isPresent()
        && (oldest.isEmpty() || longest.get().tailBytes() >= context.limits().segment() / 2)) {
      sealer.cut(longest.get());
      return true;
    }
    if (oldest.isEmpty() || spill(oldest.get())) {
      return oldest.isPresent();
    }
    // A disk that is merely busy is worth waiting for.
    Optional<HeldSegment> stored =
        disks.fits(context.limits().segment()) && !spilling.isEmpty()
            ? Optional.empty()
            : next(HeldSegment::isOffloaded);
    stored.ifPresent(holdings::dropMemory);
    return stored.isPresent();
  }

  private Optional<HeldSegment> next(Predicate<HeldSegment> wanted) {
    return holdings.onlyInMemory().stream()
        .filter(segment -> !spilling.contains(segment) && wanted.test(segment))
        .findFirst();
  }

  private boolean spill(HeldSegment segment) {
    Copy.InMemory copy = segment.memory();
    if (copy == null) {
      return false;
    }
    long length = copy.index().fileLength();
    Optional<SegmentFile> claimed = disks.claim(segment.slot().id(), segment.interval(), length);
    if (claimed.isEmpty()) {
      // A copy that the store has is not worth the eviction of others.
      if (!segment.isOffloaded()) {
        holdings.makeDiskRoom(length);
      }
      return false;
    }
    SegmentFile file = claimed.get();
    copy.bytes().retain();
    spilling.add(segment);
    spillingBytes += segment.bytes();
    file.disk()
        .write(
            file,
            sink -> {
              copy.bytes().copyTo(sink);
              return copy.index();
            },
            copy::release)
        .whenComplete(
            (index, error) -> {
              spilling.remove(segment);
              spillingBytes -= segment.bytes();
              if (error != null || segment.isGone()) {
                file.disk().discard(file);
              } else {
                holdings.addFile(segment, file);
              }
            });
    return true;
  }
}
