package dev.cistern.worker.log;

import dev.cistern.core.format.Batch;
import dev.cistern.core.wire.Interval;
import dev.cistern.worker.disk.SegmentFile;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * An interval of a slot's log, and this worker's copies of it. It starts as batches, and is sealed
 * into memory or a file. Only the owner changes it; any thread may {@link #borrow} a copy.
 */
public final class HeldSegment {
  private final Slot slot;
  private final Interval interval;
  private final long serial;
  private final long bytes;
  private final long cutAt;
  private final CompletableFuture<Void> sealed = new CompletableFuture<>();
  private List<Batch> batches;
  private Copy.@Nullable InMemory memory;
  private @Nullable SegmentFile file;
  private boolean offloaded;
  private boolean gone;

  public HeldSegment(
      Slot slot, Interval interval, long serial, long bytes, List<Batch> batches, long cutAt) {
    this.slot = slot;
    this.interval = interval;
    this.serial = serial;
    this.bytes = bytes;
    this.batches = batches;
    this.cutAt = cutAt;
  }

  public Slot slot() {
    return slot;
  }

  public Interval interval() {
    return interval;
  }

  public long serial() {
    return serial;
  }

  public long bytes() {
    return bytes;
  }

  public long cutAt() {
    return cutAt;
  }

  /** Empty once it is sealed. */
  public List<Batch> batches() {
    return batches;
  }

  /** Completes once there is a copy to read, or there never will be. */
  public CompletableFuture<Void> sealed() {
    return sealed;
  }

  public boolean isOffloaded() {
    return offloaded;
  }

  public void markOffloaded() {
    offloaded = true;
  }

  /** Whether it has left its slot, so that work still under way on it is in vain. */
  public boolean isGone() {
    return gone;
  }

  public void markGone() {
    gone = true;
    slot.remove(this);
    finishSealing();
  }

  public void finishSealing() {
    batches.forEach(batch -> batch.bytes().release());
    batches = List.of();
    sealed.complete(null);
  }

  public synchronized Copy.@Nullable InMemory memory() {
    return memory;
  }

  public synchronized @Nullable SegmentFile file() {
    return file;
  }

  public synchronized void setMemory(Copy.@Nullable InMemory copy) {
    memory = copy;
  }

  public synchronized void setFile(@Nullable SegmentFile copy) {
    file = copy;
  }

  /** The fastest copy that can be read now. The caller releases it. */
  public synchronized @Nullable Copy borrow() {
    if (memory != null) {
      memory.bytes().retain();
      return memory;
    }
    if (file != null && file.disk().isHealthy()) {
      file.retain();
      return new Copy.OnDisk(this, file);
    }
    return null;
  }
}
