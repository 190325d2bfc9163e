package dev.cistern.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cistern.it.support.Cluster;
import dev.cistern.it.support.Fixtures;
import dev.cistern.it.support.Fixtures.StoreKind;
import dev.cistern.it.support.Folders;
import dev.cistern.it.support.Shuffle;
import dev.cistern.it.support.Spark;
import dev.cistern.it.support.TestStore;
import dev.cistern.testkit.MinioTraffic;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAccumulator;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** A worker is only a cache: a shuffle may be far larger than it. */
@ExtendWith(Fixtures.Resolver.class)
final class CacheIT {
  private static final long MEMORY_MIB = 32;
  private static final long CACHE_MIB = 64;

  private final Fixtures fixtures;

  CacheIT(Fixtures fixtures) {
    this.fixtures = fixtures;
  }

  @Test
  void fiveTimesAllCachesOnMinio() throws Exception {
    aShuffleFiveTimesAllCaches(StoreKind.MINIO);
  }

  @Test
  @Tag("long")
  void fiveTimesAllCachesOnHdfs() throws Exception {
    aShuffleFiveTimesAllCaches(StoreKind.HDFS);
  }

  private void aShuffleFiveTimesAllCaches(StoreKind kind) throws Exception {
    TestStore store = fixtures.newStore(kind);
    Map<String, String> settings =
        Map.of("worker.memory", MEMORY_MIB + "m", "worker.cache", CACHE_MIB + "m");
    ScheduledExecutorService sampler = Executors.newSingleThreadScheduledExecutor();
    try (Cluster cluster = Cluster.start("small-cache", 1, store, settings);
        Spark spark = cluster.spark()) {
      LongAccumulator peak = new LongAccumulator(Math::max, 0);
      Future<?> sampling =
          sampler.scheduleWithFixedDelay(
              () -> peak.accumulate(Folders.bytes(cluster.local().workerDir(1), ".segment")),
              0,
              10,
              TimeUnit.MILLISECONDS);
      Shuffle shuffle = Shuffle.noise(spark, 5 * (MEMORY_MIB + CACHE_MIB), 16, 200).runMapStage();
      cluster.awaitOffload();
      long stored = store.bytes();
      MinioTraffic before = kind == StoreKind.MINIO ? fixtures.minio().traffic() : null;

      shuffle.assertRightAnswerWithNoRerun();

      Cluster.Worker worker = cluster.status().get(0);
      long fetched =
          before == null
              ? worker.fetchedBytes()
              : fixtures.minio().traffic().since(before).bytesSent();
      Fixtures.report(
          "Five times the caches on %s: %d MiB stored, %.2fx fetched, at most %.1f of %d MiB on disk"
              .formatted(
                  kind,
                  stored >> 20,
                  (double) fetched / stored,
                  peak.get() / 1048576.0,
                  CACHE_MIB));
      assertThat(stored).isGreaterThanOrEqualTo((5 * (MEMORY_MIB + CACHE_MIB)) << 20);
      assertThat(fetched).isBetween(stored * 4 / 5, stored * 3 / 2);
      assertThat(sampling).isNotDone();
      assertThat(peak.get()).isBetween(1L << 20, CACHE_MIB << 20);
      assertThat(worker.memoryBytes()).isLessThanOrEqualTo(MEMORY_MIB << 20);
    } finally {
      sampler.shutdownNow();
    }
  }

  @Test
  void oneHotPartitionSpreadsOverTheWorkers() throws Exception {
    try (Cluster cluster =
            Cluster.start("hot-partition", 2, TestStore.NONE, Map.of("worker.split-size", "8m"));
        Spark spark = cluster.spark()) {
      Shuffle.noise(spark, 64, 8, 1).runMapStage().assertRightAnswerWithNoRerun();

      assertThat(cluster.status())
          .hasSize(2)
          .allSatisfy(worker -> assertThat(worker.slots()).isGreaterThanOrEqualTo(3));
    }
  }
}
