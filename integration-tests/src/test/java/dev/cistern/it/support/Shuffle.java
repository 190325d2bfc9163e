package dev.cistern.it.support;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.monotonically_increasing_id;
import static org.apache.spark.sql.functions.spark_partition_id;
import static org.apache.spark.sql.functions.udf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cistern.testkit.spark.Checksum;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.spark.Dependency;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;
import scala.concurrent.Await;

/** One shuffle whose two stages a test runs apart. It must give back just the rows that went in. */
public final class Shuffle {
  /** What a row of {@link #noise} takes at least, however it is packed. */
  public static final int ROW_BYTES = 128;

  private static volatile Runnable midway = () -> {};

  private final Spark spark;
  private final RDD<?> output;
  private final Checksum expected;
  private final Supplier<Checksum> reduceStage;

  public Shuffle(Spark spark, RDD<?> output, Checksum expected, Supplier<Checksum> reduceStage) {
    this.spark = spark;
    this.output = output;
    this.expected = expected;
    this.reduceStage = reduceStage;
  }

  /** Repartitions rows by their column {@code key}. */
  public static Shuffle of(Spark spark, Dataset<Row> rows, int partitions) {
    return of(spark, rows, Checksum.of(rows), partitions);
  }

  private static Shuffle of(Spark spark, Dataset<Row> rows, Checksum expected, int partitions) {
    UDF1<Integer, Boolean> hook =
        partition -> {
          if (partition >= partitions / 2) {
            midway.run();
          }
          return true;
        };
    Dataset<Row> shuffled =
        rows.repartition(partitions, col("key"))
            .filter(
                udf(hook, DataTypes.BooleanType).asNondeterministic().apply(spark_partition_id()));
    return new Shuffle(
        spark, shuffled.queryExecution().toRdd(), expected, () -> Checksum.of(shuffled));
  }

  /** At least so many MiB of rows that cannot be compressed. */
  public static Shuffle noise(Spark spark, long mebibytes, int maps, int partitions) {
    return of(spark, noiseRows(spark, mebibytes, maps), partitions);
  }

  /** The first attempt of map 0 throws at its last row, having written all the others. */
  public static Shuffle noiseWhoseFirstMapFailsOnce(
      Spark spark, long mebibytes, int maps, int partitions) {
    long lastRow = (mebibytes << 20) / ROW_BYTES / maps - 1;
    UDF1<Long, Boolean> failOnce =
        row -> {
          if (row == lastRow && TaskContext.get().attemptNumber() == 0) {
            throw new IllegalStateException("A planned failure");
          }
          return true;
        };
    Dataset<Row> rows = noiseRows(spark, mebibytes, maps);
    Column survives = udf(failOnce, DataTypes.BooleanType).apply(monotonically_increasing_id());
    return of(spark, rows.filter(survives), Checksum.of(rows), partitions);
  }

  public static Dataset<Row> noiseRows(Spark spark, long mebibytes, int maps) {
    String[] columns =
        IntStream.range(0, ROW_BYTES / Long.BYTES)
            .mapToObj(
                c -> "xxhash64(id + %dL) as %s".formatted((long) c << 40, c == 0 ? "key" : "c" + c))
            .toArray(String[]::new);
    return spark.sql().range(0, (mebibytes << 20) / ROW_BYTES, 1, maps).selectExpr(columns);
  }

  public Shuffle runMapStage() throws Exception {
    Await.result(
        output.context().submitMapStage(dependency()), scala.concurrent.duration.Duration.Inf());
    return this;
  }

  public void assertRightAnswer() {
    assertThat(reduceStage.get()).isEqualTo(expected);
    spark.assertCisternCarriedTheShuffles();
  }

  public void assertRightAnswerWithNoRerun() throws TimeoutException {
    assertRightAnswer();
    spark.assertUndisturbed();
    assertThat(spark.runs().maps()).hasSize(dependency().rdd().getNumPartitions());
  }

  /** Has the fault happen once, in the first local reduce task of the second half, as it reads. */
  public void assertRightAnswerWithNoRerunDespite(Runnable fault) throws TimeoutException {
    AtomicBoolean happened = new AtomicBoolean();
    midway =
        () -> {
          if (happened.compareAndSet(false, true)) {
            fault.run();
          }
        };
    try {
      assertRightAnswerWithNoRerun();
      assertThat(happened).isTrue();
    } finally {
      midway = () -> {};
    }
  }

  /** What Spark's cleaner does once the shuffle is unreachable. The cleaner must be on. */
  public void release() {
    output.cleanShuffleDependencies(true);
  }

  private ShuffleDependency<?, ?, ?> dependency() {
    Dependency<?> dependency = output.dependencies().head();
    while (!(dependency instanceof ShuffleDependency)) {
      dependency = dependency.rdd().dependencies().head();
    }
    return (ShuffleDependency<?, ?, ?>) dependency;
  }
}
