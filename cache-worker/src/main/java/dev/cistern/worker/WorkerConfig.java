package dev.cistern.worker;

import dev.cistern.core.server.Endpoint;
import dev.cistern.core.settings.ClusterSettings;
import dev.cistern.core.settings.Setting;
import dev.cistern.core.settings.Settings;
import dev.cistern.core.store.Stores;
import dev.cistern.core.tenancy.TagQuery;
import dev.cistern.core.transport.Tls;
import dev.cistern.worker.runtime.Limits;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** A worker's settings. */
public final class WorkerConfig {
  public static final int USUAL_PORT = 9471;
  public static final Endpoint ENDPOINT = Endpoint.of("worker", USUAL_PORT);
  public static final Setting<String> ZONE =
      Setting.text("worker.zone", null, "The rack or zone. A replica goes to another if it can.");
  public static final Setting<List<String>> TAGS =
      Setting.list(
          "worker.tags",
          null,
          "Names or key=value pairs by which jobs choose this worker.",
          TagQuery::tag);

  public static final Setting<List<Path>> DIRS =
      Setting.list("worker.dirs", null, "One cache folder on each disk.", Path::of);
  public static final Setting<Long> MEMORY =
      Setting.size(
          "worker.memory",
          "1GiB",
          "16MiB",
          "1TiB",
          "Buffers for pushes and cached segments, outside the heap.");
  public static final Setting<Long> CACHE =
      Setting.size(
          "worker.cache",
          null,
          "4MiB",
          "1024TiB",
          "The most that all cache folders may hold. Unset: all but the reserve.");
  public static final Setting<Long> DISK_RESERVE =
      Setting.size(
          "worker.disk-reserve",
          "5GiB",
          "0B",
          "1024TiB",
          "The usable space to leave on each disk.");
  public static final Setting<Long> SEGMENT_SIZE =
      Setting.size(
          "worker.segment-size",
          "64MiB",
          "64KiB",
          "512MiB",
          "The size at which a segment is sealed; at most an eighth of the memory and a quarter of the cache.");
  public static final Setting<Duration> SEGMENT_AGE =
      Setting.duration(
          "worker.segment-age",
          "10s",
          "100ms",
          "The age at which a segment is sealed, which bounds how long data waits for its offload.");
  public static final Setting<Long> SPLIT_SIZE =
      Setting.size(
          "worker.split-size",
          "8GiB",
          "1KiB",
          "1024TiB",
          "The size at which a slot closes, so that its partitions go on at another worker.");
  public static final Setting<Duration> DRAIN_TIMEOUT =
      Setting.duration(
          "worker.drain-timeout",
          "100s",
          "1s",
          "How long a worker that is told to stop goes on offloading.");

  /** Every key that a worker reads. */
  public static final List<Setting<?>> SETTINGS =
      Stream.concat(
              Stream.<Setting<?>>of(
                  ENDPOINT.host(),
                  ENDPOINT.advertisedHost(),
                  ENDPOINT.port(),
                  ZONE,
                  TAGS,
                  Tls.TRUST,
                  Tls.CERTIFICATE,
                  Tls.KEY,
                  DIRS,
                  MEMORY,
                  CACHE,
                  DISK_RESERVE,
                  SEGMENT_SIZE,
                  SEGMENT_AGE,
                  SPLIT_SIZE,
                  DRAIN_TIMEOUT,
                  ClusterSettings.COORDINATORS,
                  ClusterSettings.CLUSTER,
                  ClusterSettings.SECRET),
              Stores.settings().stream())
          .toList();

  private WorkerConfig() {}

  static Limits limits(Settings settings) {
    return new Limits(
        settings.get(MEMORY),
        Runtime.getRuntime().maxMemory() / 3,
        settings.find(CACHE).orElse(Long.MAX_VALUE),
        settings.get(DISK_RESERVE),
        settings.get(SEGMENT_SIZE),
        settings.get(SEGMENT_AGE),
        settings.get(SPLIT_SIZE));
  }
}
