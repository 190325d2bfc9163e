package dev.cistern.worker.runtime;

import java.time.Duration;

/**
 * How much a worker may hold, in bytes, and for how long.
 *
 * @param readThrough chunks fetched from the store, on the heap
 * @param cache all segment files together
 * @param reserve what must stay usable on each disk
 * @param split the length at which a slot closes
 */
public record Limits(
    long memory,
    long readThrough,
    long cache,
    long reserve,
    long segment,
    Duration segmentAge,
    long split) {
  public Limits {
    // Several segments must fit at once, or nothing could be sealed while pushes go on.
    segment = Math.min(segment, Math.min(memory / 8, cache / 4));
  }

  /** Pushes wait past this. The rest of the memory is for regrouping a segment with no disk. */
  public long admitted() {
    return memory - segment;
  }

  /** Light tenants wait only past this, so a flood that has filled the rest does not stop them. */
  public long overdrawn() {
    return admitted() + segment / 2;
  }

  /** Past this, memory is freed so that pushes need not wait. */
  public long pressed() {
    return admitted() - segment / 2;
  }

  /** Past this, new segments go straight to a disk. */
  public long resident() {
    return memory - 3 * segment;
  }

  /** The largest batch. Regrouping it may need as much again. */
  public long batch() {
    return memory / 2;
  }
}
