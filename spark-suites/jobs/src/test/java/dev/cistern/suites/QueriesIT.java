package dev.cistern.suites;

import static org.apache.spark.sql.functions.col;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.cistern.it.support.Fixtures;
import dev.cistern.it.support.Spark;
import dev.cistern.suites.support.Service;
import dev.cistern.suites.support.Traffic;
import dev.cistern.suites.support.Versions;
import dev.cistern.testkit.spark.Checksum;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.spark.SparkEnv;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Spark SQL with adaptive execution left on. Each answer is checked against a plan with no shuffle.
 */
@ExtendWith(Service.Resolver.class)
final class QueriesIT {
  private static final String AQE = "spark.sql.adaptive.";
  private static final int FACTS = 400_000;
  private static final int NAMES = 2000;

  private static Spark spark;

  private final SparkSession sql = spark.sql().newSession();

  @BeforeAll
  static void start(Service service) throws Exception {
    spark = service.spark(Map.of(AQE + "enabled", "true", "spark.sql.shuffle.partitions", "20"));
  }

  @AfterEach
  void nothingFailed() throws Exception {
    assertThat(spark.runs().failures()).isEmpty();
  }

  @AfterAll
  static void stop() {
    try (Spark running = spark) {
      running.assertCisternCarriedTheShuffles();
    }
  }

  @Test
  void theNamedSparkRunsThePackagedJar() {
    Class<?> manager = SparkEnv.get().shuffleManager().getClass();

    assertThat(Versions.spark()).isEqualTo(System.getProperty("expected.spark"));
    assertThat(manager.getProtectionDomain().getCodeSource().getLocation().getPath())
        .endsWith("/cistern-spark.jar");
  }

  @Test
  void coalescedPartitionsAreReadOnceAndTheMetricsAreTrue() throws Exception {
    Traffic traffic = run(facts().repartition(col("value")), facts(), "AQEShuffleRead coalesced");

    assertThat(traffic.readers()).isBetween(1L, 10L);
    assertThat(traffic.sum(task -> task.shuffleWriteMetrics().recordsWritten())).isEqualTo(FACTS);
    assertThat(traffic.sum(task -> task.shuffleReadMetrics().recordsRead())).isEqualTo(FACTS);
    // A row has eight bytes that no codec can shrink, and 24 in all.
    assertThat(traffic.bytesWritten()).isBetween(8L * FACTS, 24L * FACTS);
    assertThat(traffic.bytesRead()).isEqualTo(traffic.bytesWritten());
    assertThat(traffic.sum(task -> task.shuffleWriteMetrics().writeTime())).isPositive();
    assertThat(traffic.sum(task -> task.shuffleReadMetrics().fetchWaitTime()))
        .isBetween(1L, traffic.sum(task -> task.executorRunTime()));
  }

  @Test
  void eachSliceOfASkewedPartitionReadsItsOwnMaps() throws Exception {
    sql.conf().set(AQE + "skewJoin.skewedPartitionThresholdInBytes", "64k");
    sql.conf().set(AQE + "advisoryPartitionSizeInBytes", "64k");
    sql.conf().set(AQE + "coalescePartitions.minPartitionSize", "64k");

    Traffic traffic = join("skew=true");

    // One key has half of the facts.
    assertThat(traffic.tasks())
        .allMatch(task -> task.shuffleReadMetrics().recordsRead() < FACTS / 4);
    assertAboutOnce("Skew join", traffic);
  }

  @Test
  void theLocalReaderReadsOneMapAtATime() throws Exception {
    sql.conf().set(AQE + "autoBroadcastJoinThreshold", "1m");

    assertAboutOnce("Local reader", join("AQEShuffleRead local"));
  }

  /** Packed, the facts would be under this threshold. In memory they are not. */
  @Test
  void theBroadcastThresholdSeesTheSizeOfUnpackedRows() throws Exception {
    sql.conf().set(AQE + "autoBroadcastJoinThreshold", "1m");
    Dataset<Row> ids = sql.range(0, 100_000, 1, 2).toDF();

    run(ids.join(ids.selectExpr("id + 0 as id"), "id"), ids, "SortMergeJoin");
  }

  @Test
  void everyTypeSurvives() throws Exception {
    List<String> columns =
        new ArrayList<>(
            List.of(
                "id",
                "if(id % 7 = 0, null, id % 2 = 0)",
                "tinyint(id % 100)",
                "double(id) / 7",
                "cast(id * 1234567.891 as decimal(38, 3))",
                "timestamp_seconds(id * 1000)",
                "repeat('é', int(id % 40))",
                "unhex(md5(string(id)))",
                "array(id, null)",
                "map(string(id), named_struct('a', id, 'b', array('x')))",
                "make_interval(1, 2, 3, int(id))"));
    if (Versions.sparkIsAtLeast(4)) {
      columns.add("parse_json(concat('{\"a\":', id, '}'))");
      columns.add("collate(string(id), 'UTF8_LCASE')");
    }
    Dataset<Row> rows = sql.range(0, 5000, 1, 3).selectExpr(columns.toArray(String[]::new));

    run(rows.repartition(7, col("id")), rows, "Exchange");
  }

  @Test
  void aSortALimitAndACountOfNoColumns() {
    Dataset<Row> falling = sql.range(0, 5000, 1, 3).selectExpr("4999 - id as id");

    assertThat(falling.sort("id").collectAsList())
        .isEqualTo(sql.range(5000).toDF().collectAsList());
    assertThat(falling.limit(4000).repartition(3).count()).isEqualTo(4000);
  }

  /** Spark SQL then writes the same shuffle id again, with no new registration. */
  @Test
  void aQueryRunsAgainAfterSparkSqlRemovedItsShuffle() throws Exception {
    assumeTrue(Versions.sparkIsAtLeast(4, 1), "Spark SQL removes no shuffles");
    sql.conf().set("spark.sql.classic.shuffleDependency.fileCleanup.enabled", "true");
    Dataset<Long> ids = sql.range(0, 1000, 1, 3).repartition(4, col("id"));
    int before = spark.runs().maps().size();

    assertThat(ids.collectAsList()).hasSize(1000).hasSameElementsAs(ids.collectAsList());
    assertThat(spark.runs().maps()).hasSize(before + 6);
  }

  private Dataset<Row> facts() {
    return sql.range(0, FACTS, 1, 16)
        .selectExpr("if(id % 2 = 0, 0L, id % " + NAMES + ") as key", "xxhash64(id) as value");
  }

  private Traffic join(String inFinalPlan) throws Exception {
    Dataset<Row> names = sql.range(0, NAMES, 1, 2).selectExpr("id as key", "string(id) as name");
    return run(facts().join(names, "key"), facts().selectExpr("*", "string(key)"), inFinalPlan);
  }

  private static Traffic run(Dataset<Row> query, Dataset<Row> unshuffled, String inFinalPlan)
      throws Exception {
    Checksum expected = Checksum.of(unshuffled);
    Traffic traffic = Traffic.of(spark, () -> assertThat(Checksum.of(query)).isEqualTo(expected));
    String plans = query.queryExecution().executedPlan().toString();
    assertThat(plans.substring(0, plans.indexOf("Initial Plan"))).contains(inFinalPlan);
    // Spark's name for a task with no preference. One that preferred Cistern's host would be ANY.
    assertThat(traffic.localities()).containsOnly("PROCESS_LOCAL");
    return traffic;
  }

  private static void assertAboutOnce(String name, Traffic traffic) throws Exception {
    double ratio = (double) traffic.bytesRead() / traffic.bytesWritten();
    Fixtures.report("%s: read %.3f of the bytes written".formatted(name, ratio));
    assertThat(ratio).isBetween(1.0, 1.1);
  }
}
