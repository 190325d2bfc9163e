package dev.cistern.it;

import static org.apache.spark.sql.functions.col;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cistern.it.support.Cluster;
import dev.cistern.it.support.Fixtures;
import dev.cistern.it.support.Spark;
import dev.cistern.testkit.spark.Checksum;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.apache.spark.HashPartitioner;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import scala.Tuple2;

/** Each way in which Spark writes and reads a shuffle gives the built-in shuffle's answer. */
@ExtendWith(Fixtures.Resolver.class)
final class ShufflePathsIT {
  private static final String JAVA = "org.apache.spark.serializer.JavaSerializer";
  private static final String KRYO = "org.apache.spark.serializer.KryoSerializer";
  private static final String AQE = "spark.sql.adaptive.";

  private final Fixtures fixtures;

  ShufflePathsIT(Fixtures fixtures) {
    this.fixtures = fixtures;
  }

  @ParameterizedTest
  @ValueSource(strings = {JAVA, KRYO})
  void partitionCombineAndSort(String serializer) throws Exception {
    assertSameAnswer(
        Map.of("spark.serializer", serializer),
        spark ->
            List.of(
                placed(pairs(spark).partitionBy(new HashPartitioner(7))),
                placed(
                    pairs(spark)
                        .mapValues(value -> (long) value.hashCode())
                        .reduceByKey(Long::sum, 5)),
                pairs(spark)
                    .mapToPair(Tuple2::swap)
                    .sortByKey(false, 5)
                    .map(Tuple2::toString)
                    .collect()));
  }

  @Test
  void aSkewedPartitionIsReadInRangesOfMaps() throws Exception {
    assertSameAnswer(
        Map.of(
            AQE + "enabled",
            "true",
            AQE + "skewJoin.skewedPartitionThresholdInBytes",
            "64k",
            AQE + "advisoryPartitionSizeInBytes",
            "64k",
            "spark.sql.shuffle.partitions",
            "20"),
        spark -> join(spark, "skew=true"));
  }

  @Test
  void aLocalReadTakesWholeMapOutputs() throws Exception {
    assertSameAnswer(
        Map.of(AQE + "enabled", "true", AQE + "autoBroadcastJoinThreshold", "1m"),
        spark -> join(spark, "AQEShuffleRead local"));
  }

  @Test
  void anEmptyShuffle() throws Exception {
    assertSameAnswer(
        Map.of(),
        spark ->
            List.of(
                placed(pairs(spark).filter(pair -> false).partitionBy(new HashPartitioner(3))),
                placed(
                    spark
                        .rdds()
                        .<Integer>emptyRDD()
                        .mapToPair(key -> new Tuple2<>(key, key))
                        .partitionBy(new HashPartitioner(3))),
                Checksum.of(
                    spark
                        .sql()
                        .range(0, 100, 1, 4)
                        .filter("xxhash64(id) = 0")
                        .repartition(3, col("id")))));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void theStoreHoldsPlainTextOnlyWithoutEncryption(boolean encrypted) throws Exception {
    Cluster cluster = fixtures.cluster();
    String text = UUID.randomUUID().toString();
    Map<String, String> settings =
        Map.of("spark.io.encryption.enabled", "" + encrypted, "spark.shuffle.compress", "false");
    Function<Spark, Object> job =
        spark ->
            List.of(
                placed(
                    pairs(spark)
                        .mapValues(value -> text + value)
                        .partitionBy(new HashPartitioner(3))),
                Checksum.of(
                    spark
                        .sql()
                        .range(0, 10_000, 1, 4)
                        .selectExpr("id", "concat('" + text + "', id)")
                        .repartition(3, col("id"))));
    Object expected = builtIn(settings, job);
    try (Spark spark = cluster.spark(settings)) {
      assertThat(job.apply(spark)).isEqualTo(expected);
      spark.assertUndisturbed();
      cluster.awaitOffload();

      assertThat(cluster.store().bytes()).isGreaterThan(1 << 20);
      assertThat(cluster.store().holds(text)).isEqualTo(!encrypted);
    }
  }

  private void assertSameAnswer(Map<String, String> settings, Function<Spark, Object> job)
      throws Exception {
    Object expected = builtIn(settings, job);
    try (Spark spark = fixtures.cluster().spark(settings)) {
      assertThat(job.apply(spark)).isEqualTo(expected);
      assertThat(spark.runs().maps()).isNotEmpty();
      spark.assertUndisturbed();
    }
  }

  private static Object builtIn(Map<String, String> settings, Function<Spark, Object> job)
      throws IOException {
    try (Spark spark = Spark.local(settings)) {
      return job.apply(spark);
    }
  }

  /** The key is a list, since Spark picks Kryo by itself for primitives and strings. */
  private static JavaPairRDD<List<Long>, String> pairs(Spark spark) {
    return spark
        .rdds()
        .parallelize(LongStream.range(0, 50_000).boxed().toList(), 8)
        .mapToPair(
            id ->
                new Tuple2<>(
                    new ArrayList<>(List.of(id * id % 1009)),
                    Long.toHexString(id * 0x9E3779B97F4A7C15L)));
  }

  /** Takes in the partition where each pair arrived. */
  private static <K, V> Checksum placed(JavaPairRDD<K, V> pairs) {
    return Checksum.of(
        pairs.map(pair -> TaskContext.getPartitionId() + " " + pair), String::hashCode);
  }

  private static Checksum join(Spark spark, String inFinalPlan) {
    Dataset<Row> facts =
        spark
            .sql()
            .range(0, 400_000, 1, 16)
            .selectExpr(
                "if(id % 2 = 0, 0L, pmod(xxhash64(id), 5000)) as key", "xxhash64(id) as value");
    Dataset<Row> joined =
        facts.join(
            spark.sql().range(0, 5000, 1, 4).selectExpr("id as key", "string(id) as name"), "key");
    Checksum answer = Checksum.of(joined);
    assertThat(joined.queryExecution().executedPlan().toString()).contains(inFinalPlan);
    assertThat(answer.rows()).isEqualTo(400_000);
    return answer;
  }
}
