package dev.cistern.coordinator.leader;

import static java.time.Duration.ofMillis;

import java.time.Duration;

/**
 * The time for which a leader has been awake. It counts timer ticks instead of reading a clock, so
 * a pause of any length is worth one tick, and nobody is blamed for the leader's own absence.
 */
final class TermClock {
  static final Duration TICK = ofMillis(250);

  private long ticks;

  void tick() {
    ticks++;
  }

  long now() {
    return ticks;
  }

  /** Never early, although the moment may have come just before a tick. */
  boolean hasPassed(Duration duration, long moment) {
    return (ticks - moment - 1) * TICK.toMillis() >= duration.toMillis();
  }
}
