package dev.cistern.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cistern.it.support.Cluster;
import dev.cistern.it.support.Fixtures;
import dev.cistern.it.support.Fixtures.StoreKind;
import dev.cistern.it.support.Shuffle;
import dev.cistern.it.support.Spark;
import dev.cistern.testkit.MinioTraffic;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * The benchmark's {@code wide} makes at most 32 PUTs per GiB and one per slot, by MinIO's count.
 */
@ExtendWith(Fixtures.Resolver.class)
final class StoreRequestsIT {
  private static final String[] FACTS = {
    "pmod(xxhash64(id, 0), 5000000) as key",
    "id as ticket",
    "int(18000 + pmod(xxhash64(id, 2), 2000)) as day",
    "pmod(xxhash64(id, 3), 300000) as item",
    "int(pmod(xxhash64(id, 4), 400)) as store",
    "int(pmod(xxhash64(id, 5), 100)) as quantity",
    "pmod(xxhash64(id, 6), 20000) as price",
    "pmod(xxhash64(id, 7), 1000000) as total"
  };

  private final Fixtures fixtures;

  StoreRequestsIT(Fixtures fixtures) {
    this.fixtures = fixtures;
  }

  @Test
  void aFifthOfWide() throws Exception {
    assertFewPuts(200);
  }

  @Tag("long")
  @Test
  void wide() throws Exception {
    assertFewPuts(1000);
  }

  private void assertFewPuts(int maps) throws Exception {
    // Sealing by age would make the count depend on how busy the machine is.
    Map<String, String> settings =
        Map.of("worker.segment-age", System.getProperty("segment.age", "10m"));
    try (Cluster cluster =
            Cluster.start("requests", 2, fixtures.newStore(StoreKind.MINIO), settings);
        Spark spark = cluster.spark()) {
      MinioTraffic before = fixtures.minio().traffic();
      Shuffle.of(spark, spark.sql().range(0, maps * 10_000L, 1, maps).selectExpr(FACTS), 2000)
          .runMapStage()
          .assertRightAnswerWithNoRerun();
      int slots = cluster.awaitOffload().stream().mapToInt(Cluster.Worker::slots).sum();

      MinioTraffic traffic = fixtures.minio().traffic().since(before);
      long puts = traffic.puts() + traffic.requests("PutObjectPart");
      long stored = cluster.store().bytes();
      long limit = ((32 * stored) >> 30) + slots;
      Fixtures.report(
          "wide, %d x 2000: %d PUTs for %d MiB in %d slots; the limit is %d"
              .formatted(maps, puts, stored >> 20, slots, limit));
      assertThat(puts).isBetween(1L, limit);
    }
  }
}
