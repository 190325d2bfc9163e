package dev.cistern.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cistern.it.support.Cluster;
import dev.cistern.it.support.Fixtures;
import dev.cistern.it.support.Fixtures.StoreKind;
import dev.cistern.it.support.Spark;
import dev.cistern.testkit.spark.TpchQuery;
import dev.cistern.testkit.spark.TpchTables;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;

/** The 22 queries give the built-in shuffle's answers. No join is a broadcast, so all shuffle. */
@ExtendWith(Fixtures.Resolver.class)
final class TpchIT {
  private static final double SCALE = Double.parseDouble(System.getProperty("tpch.scale", "0.01"));
  private static final Path TABLES = Path.of("target", "tpch");
  private static final Map<TpchQuery, List<String>> BUILT_IN = new HashMap<>();

  private final Fixtures fixtures;

  TpchIT(Fixtures fixtures) {
    this.fixtures = fixtures;
  }

  @BeforeAll
  @Timeout(value = 2, unit = TimeUnit.HOURS)
  static void askTheBuiltInShuffle(Fixtures started) throws IOException {
    try (Spark spark = Spark.local(Map.of())) {
      prepare(spark);
      TpchQuery.all().forEach(query -> BUILT_IN.put(query, query.answer(spark.sql())));
    }
    assertThat(BUILT_IN).allSatisfy((query, rows) -> assertThat(rows).as("%s", query).isNotEmpty());
  }

  @TestFactory
  Stream<DynamicTest> throughWorkersOnMinio() throws Exception {
    Cluster cluster = fixtures.cluster();
    return Stream.concat(
        queries(Spark.withExecutors(cluster.local().sparkProperties())),
        Stream.of(DynamicTest.dynamicTest("offload", () -> assertOffloaded(cluster))));
  }

  @Tag("long")
  @TestFactory
  Stream<DynamicTest> directOnAFolder() throws IOException {
    return direct(StoreKind.FOLDER);
  }

  @Tag("long")
  @TestFactory
  Stream<DynamicTest> directOnMinio() throws IOException {
    return direct(StoreKind.MINIO);
  }

  @Tag("long")
  @TestFactory
  Stream<DynamicTest> directOnHdfs() throws IOException {
    return direct(StoreKind.HDFS);
  }

  private Stream<DynamicTest> direct(StoreKind kind) throws IOException {
    return queries(Spark.local(fixtures.newStore(kind).directMode()));
  }

  private static Stream<DynamicTest> queries(Spark spark) {
    return DynamicTest.stream(
        TpchQuery.all().stream().onClose(spark::close),
        TpchQuery::toString,
        query -> {
          if (query.number() == 1) {
            prepare(spark);
          }
          int mapsBefore = spark.runs().maps().size();

          assertThat(query.answer(spark.sql())).isEqualTo(BUILT_IN.get(query));
          assertThat(spark.runs().maps()).hasSizeGreaterThan(mapsBefore);
          spark.assertUndisturbed();
        });
  }

  private static void assertOffloaded(Cluster cluster) throws Exception {
    cluster.awaitOffload();
    long stored = cluster.store().bytes();
    Fixtures.report("TPC-H at scale factor %s: %d MiB in MinIO".formatted(SCALE, stored >> 20));
    assertThat(stored).isGreaterThan(1 << 20);
  }

  private static void prepare(Spark spark) {
    spark.sql().conf().set("spark.sql.adaptive.enabled", true);
    TpchTables.register(spark.sql(), SCALE, TABLES);
  }
}
