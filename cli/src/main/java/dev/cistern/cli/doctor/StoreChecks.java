package dev.cistern.cli.doctor;

import dev.cistern.core.settings.ClusterSettings;
import dev.cistern.core.settings.Settings;
import dev.cistern.core.store.Content;
import dev.cistern.core.store.Store;
import dev.cistern.core.store.StoredObject;
import dev.cistern.core.store.Stores;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.UUID;

/** Writes one object under the cluster's prefix, and reads, lists and deletes it. */
final class StoreChecks {
  private static final int BYTES = 64 << 10;
  private static final Duration TOLERATED_DRIFT = Duration.ofMinutes(2);

  private final Store store;
  private final String prefix;
  private final String key;
  private final byte[] bytes = new byte[BYTES];

  private StoreChecks(Store store, String cluster) {
    this.store = store;
    this.prefix = cluster + "/doctor-" + UUID.randomUUID() + "/";
    this.key = prefix + "probe";
    new Random().nextBytes(bytes);
  }

  static void run(Settings settings, Checkup checkup) throws IOException {
    if (settings.find(Stores.STORE).orElse("").equalsIgnoreCase(Stores.NONE)) {
      checkup.skip("store", "The store is none, so a lost worker loses its data.");
      return;
    }
    String fix = "Check that the store is up, and that this machine can reach it.";
    if (checkup.run("store", fix, () -> reach(settings))) {
      try (Store store = Stores.open(settings).orElseThrow()) {
        new StoreChecks(store, settings.get(ClusterSettings.CLUSTER)).exercise(checkup);
      }
    }
  }

  private static String reach(Settings settings) throws IOException {
    try (Store store = Stores.open(settings).orElseThrow()) {
      store.check();
      return settings.get(Stores.STORE);
    }
  }

  private void exercise(Checkup checkup) {
    if (checkup.run("store write", allow("write (s3:PutObject)"), this::write)) {
      checkup.run("store read", allow("read (s3:GetObject)"), this::read);
      checkup.run("store list", allow("list (s3:ListBucket)"), this::list);
      checkup.run("store delete", allow("delete (s3:DeleteObject)"), this::delete);
    }
  }

  private static String allow(String action) {
    return "Let this machine's credentials " + action + " under the store's path.";
  }

  private String write() throws IOException {
    long start = System.nanoTime();
    store.put(
        key,
        new Content() {
          @Override
          public long length() {
            return BYTES;
          }

          @Override
          public InputStream open() {
            return new ByteArrayInputStream(bytes);
          }
        });
    return "64 KiB in " + Duration.ofNanos(System.nanoTime() - start).toMillis() + " ms";
  }

  private String read() throws IOException {
    int offset = BYTES / 2;
    ByteBuffer back = ByteBuffer.allocate(BYTES - offset);
    store.read(key, offset, back);
    if (!back.flip().equals(ByteBuffer.wrap(bytes, offset, BYTES - offset))) {
      throw new IOException("A range came back with other bytes than were written.");
    }
    return "a range came back intact";
  }

  private String list() throws IOException {
    List<StoredObject> listed = store.list(prefix);
    if (listed.size() != 1 || listed.get(0).length() != BYTES) {
      throw new IOException("A new object is not listed at once, which Cistern relies on.");
    }
    Duration drift = Duration.between(listed.get(0).modified(), Instant.now()).abs();
    return drift.compareTo(TOLERATED_DRIFT) > 0
        ? "listed, but the store's clock is %d min off, which misleads cistern gc"
            .formatted(drift.toMinutes())
        : "listed at once";
  }

  private String delete() throws IOException {
    try {
      store.deletePrefix(prefix);
    } catch (IOException e) {
      throw new IOException(key + " is left behind: " + e.getMessage(), e);
    }
    if (!store.list(prefix).isEmpty()) {
      throw new IOException(key + " is still listed after its delete.");
    }
    return "nothing is left";
  }
}
