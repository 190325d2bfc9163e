package dev.cistern.suites;

import static org.apache.spark.sql.functions.col;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.cistern.it.support.Cluster;
import dev.cistern.it.support.Spark;
import dev.cistern.suites.support.Service;
import dev.cistern.suites.support.Sums;
import dev.cistern.suites.support.Traffic;
import dev.cistern.testkit.spark.Checksum;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaFutureAction;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import scala.Tuple2;

/** SparkContexts in turn in one JVM. Each starts again at shuffle 0, with other data. */
@ExtendWith(Service.Resolver.class)
final class ContextsIT {
  private static final Duration PATIENCE = Duration.ofMinutes(2);
  private static final CountDownLatch isWriting = new CountDownLatch(1);

  private final Service service;

  ContextsIT(Service service) {
    this.service = service;
  }

  @AfterEach
  void noThreadOutlivesItsContext() {
    await()
        .atMost(PATIENCE)
        .untilAsserted(
            () ->
                assertThat(Thread.getAllStackTraces().keySet())
                    .noneMatch(thread -> thread.getName().startsWith("cistern")));
  }

  @ParameterizedTest
  @CsvSource({
    "1, lz4, true, false, Java",
    "2, zstd, true, true, Kryo",
    "3, snappy, true, true, Java",
    "4, lzf, true, false, Kryo",
    "5, lz4, false, false, Kryo"
  })
  void codecsEncryptionAndSerializers(
      long first, String codec, boolean compress, boolean encrypt, String serializer)
      throws Exception {
    Sums sums = new Sums(first, 3);
    try (Spark spark =
        service.spark(
            Map.of(
                "spark.io.compression.codec", codec,
                "spark.shuffle.compress", "" + compress,
                "spark.io.encryption.enabled", "" + encrypt,
                "spark.serializer", "org.apache.spark.serializer." + serializer + "Serializer",
                "spark.unsafe.exceptionOnMemoryLeak", "true"))) {
      assertThat(Sums.of(sums.shuffled(spark))).isEqualTo(sums.expected());

      // Lists, since Spark picks Kryo by itself for primitives.
      JavaPairRDD<Long, List<Long>> combinedAndSorted =
          sums.numbers(spark)
              .mapToPair(n -> new Tuple2<Long, List<Long>>(-n, new ArrayList<>(List.of(n))))
              .reduceByKey((one, other) -> one, 3)
              .sortByKey(false);
      assertThat(combinedAndSorted.map(pair -> pair._2().get(0)).collect()).isEqualTo(sums.range());

      Dataset<Row> rows =
          spark.sql().range(first, first + 2000, 1, 2).selectExpr("id", "id || repeat('ab', 500)");
      Checksum expected = Checksum.of(rows);
      Traffic traffic =
          Traffic.of(
              spark,
              () -> assertThat(Checksum.of(rows.repartition(3, col("id")))).isEqualTo(expected));
      assertThat(traffic.bytesWritten() < 2000 * 500).isEqualTo(compress);
      spark.assertUndisturbed();
    }
  }

  @Test
  void aShuffleIsReusedUntilItIsGarbage() throws Exception {
    Sums sums = new Sums(6, 3);
    try (Spark spark = service.spark(Map.of("spark.cleaner.referenceTracking", "true"))) {
      useTwice(spark, sums);

      await()
          .atMost(PATIENCE)
          .until(
              () -> {
                System.gc();
                return slots() == 0;
              });
    }
  }

  @Test
  void aCancelledMapTaskEndsAndTheContextGoesOn() throws Exception {
    Sums sums = new Sums(7, 1);
    try (Spark spark = service.spark(Map.of("spark.master", "local[1]"))) {
      JavaRDD<Long> endless =
          sums.numbers(spark)
              .mapPartitions(
                  unused ->
                      Stream.iterate(0L, n -> n + 1)
                          .peek(
                              n -> {
                                if (n == 1_000_000) {
                                  isWriting.countDown();
                                }
                              })
                          .iterator());
      JavaFutureAction<Long> job = Sums.shuffled(endless).countAsync();
      isWriting.await();

      job.cancel(false);

      // This needs the only thread, which nothing but Cistern's writer can give up.
      assertThat(Sums.of(sums.shuffled(spark))).isEqualTo(sums.expected());
      spark.assertUndisturbed();
    }
  }

  /** A method of its own, so that nothing refers to the shuffle afterwards. */
  private void useTwice(Spark spark, Sums sums) throws Exception {
    JavaPairRDD<Long, Long> shuffled = sums.shuffled(spark);
    assertThat(Sums.of(shuffled)).isEqualTo(sums.expected());
    await().atMost(PATIENCE).until(() -> slots() == 1);
    assertThat(Sums.of(shuffled)).isEqualTo(sums.expected());
    assertThat(spark.runs().maps()).hasSize(sums.maps());
  }

  private int slots() throws Exception {
    return service.cluster().status().stream().mapToInt(Cluster.Worker::slots).sum();
  }
}
