package dev.cistern.cli.store;

import dev.cistern.core.model.Ids;
import dev.cistern.core.segment.StoreLayout;
import dev.cistern.core.store.Store;
import dev.cistern.core.store.StoredObject;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * What direct-mode applications hold in a store. A live one writes an object every minute, so only
 * one that has written nothing for {@code idleLimit} counts as dead.
 */
record Leftovers(Store store, InstantSource clock, Duration idleLimit) {
  private static final String ROOT = StoreLayout.DIRECT + "/";

  /** One application's objects. The idle time is the age of the newest. */
  record Application(String prefix, int objects, long bytes, Duration idle) {
    Application plus(Application other) {
      Duration least = idle.compareTo(other.idle) < 0 ? idle : other.idle;
      return new Application(prefix, objects + other.objects, bytes + other.bytes, least);
    }
  }

  List<Application> list() throws IOException {
    return listUnder(ROOT);
  }

  boolean isDead(Application application) {
    return application.idle().compareTo(idleLimit) > 0;
  }

  /** Looks once more, since the first listing may be old by now. Returns whether it deleted. */
  boolean deleteIfDead(Application application) throws IOException {
    if (!isDead(application) || !listUnder(application.prefix()).stream().allMatch(this::isDead)) {
      return false;
    }
    store.deletePrefix(application.prefix());
    return true;
  }

  private List<Application> listUnder(String prefix) throws IOException {
    // Read first, so that a slow listing makes nothing look older than it is.
    Instant now = clock.instant();
    Map<String, Application> found = new TreeMap<>();
    for (StoredObject object : store.list(prefix)) {
      String key = object.key();
      int end = key.indexOf('/', ROOT.length());
      if (end > 0 && Ids.parseApplication(key.substring(ROOT.length(), end)).isPresent()) {
        Duration age = Duration.between(object.modified(), now);
        Application one = new Application(key.substring(0, end + 1), 1, object.length(), age);
        found.merge(one.prefix(), one, Application::plus);
      }
    }
    return List.copyOf(found.values());
  }
}
