package dev.cistern.coordinator.leader;

import static java.time.Duration.ofMinutes;

import dev.cistern.core.wire.ApplicationId;
import dev.cistern.core.wire.ShuffleKey;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Shuffles that some worker may still hold because it missed their release. They are repeated to
 * workers for a while; one that misses that too frees them when the application ends.
 */
final class ReleasedShuffles {
  static final Duration KEPT_FOR = ofMinutes(5);
  static final int LIMIT_PER_APPLICATION = 1_000;

  private final TermClock clock;
  // When each was added, oldest first.
  private final Map<ApplicationId, Map<ShuffleKey, Long>> byApplication = new HashMap<>();

  ReleasedShuffles(TermClock clock) {
    this.clock = clock;
  }

  /** Whether this is news. */
  boolean add(ShuffleKey shuffle) {
    Map<ShuffleKey, Long> shuffles =
        byApplication.computeIfAbsent(shuffle.getApplication(), id -> new LinkedHashMap<>());
    boolean added = shuffles.putIfAbsent(shuffle, clock.now()) == null;
    if (shuffles.size() > LIMIT_PER_APPLICATION) {
      shuffles.remove(shuffles.keySet().iterator().next());
    }
    return added;
  }

  List<ShuffleKey> of(List<ApplicationId> applications) {
    return applications.stream()
        .flatMap(id -> byApplication.getOrDefault(id, Map.of()).keySet().stream())
        .toList();
  }

  void expire() {
    for (Map<ShuffleKey, Long> shuffles : byApplication.values()) {
      shuffles.values().removeIf(addedAt -> clock.hasPassed(KEPT_FOR, addedAt));
    }
    byApplication.values().removeIf(Map::isEmpty);
  }
}
