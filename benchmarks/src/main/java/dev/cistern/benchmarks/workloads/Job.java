package dev.cistern.benchmarks.workloads;

import com.google.common.base.Stopwatch;
import dev.cistern.testkit.spark.Checksum;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import org.apache.spark.Dependency;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;
import scala.collection.JavaConverters;
import scala.concurrent.duration.Duration;

/** One run of a workload: its session, its size and its clock, which starts at once. */
public final class Job {
  /** How large jobs are, and where TPC-H tables are kept. */
  public record Sizes(double scale, double tpchScale, String tpchFolder) {}

  private final SparkSession spark;
  private final Sizes sizes;
  private final @Nullable Callable<?> betweenStages;
  private final Stopwatch clock = Stopwatch.createStarted();

  /** If {@code betweenStages} is given, it runs off the clock before the last stage starts. */
  public Job(SparkSession spark, Sizes sizes, @Nullable Callable<?> betweenStages) {
    this.spark = spark;
    this.sizes = sizes;
    this.betweenStages = betweenStages;
  }

  public double seconds() {
    return clock.elapsed(TimeUnit.NANOSECONDS) / 1e9;
  }

  SparkSession spark() {
    return spark;
  }

  JavaSparkContext context() {
    return JavaSparkContext.fromSparkContext(spark.sparkContext());
  }

  double tpchScale() {
    return sizes.tpchScale();
  }

  Path tpchFolder() {
    return Path.of(sizes.tpchFolder());
  }

  long scaled(long fullSize) {
    return Math.max(1, Math.round(fullSize * sizes.scale()));
  }

  /** Sets an SQL setting for this run alone. */
  void set(String key, Object value) {
    spark.conf().set(key, value.toString());
  }

  <T> T untimed(Callable<T> work) throws Exception {
    clock.stop();
    try {
      return work.call();
    } finally {
      clock.start();
    }
  }

  Checksum checksum(Dataset<?> query) throws Exception {
    pauseBeforeLastStage(query.queryExecution().toRdd());
    return Checksum.of(query);
  }

  <T> Checksum checksum(JavaRDD<T> records, Checksum.Hasher<T> hasher) throws Exception {
    pauseBeforeLastStage(records.rdd());
    return Checksum.of(records, hasher);
  }

  private void pauseBeforeLastStage(RDD<?> result) throws Exception {
    if (betweenStages != null) {
      runMapStages(result);
      untimed(betweenStages);
    }
  }

  private void runMapStages(RDD<?> rdd) throws Exception {
    for (Dependency<?> dependency : JavaConverters.seqAsJavaList(rdd.dependencies())) {
      if (dependency instanceof ShuffleDependency<?, ?, ?> shuffle) {
        spark.sparkContext().submitMapStage(shuffle).result(Duration.Inf(), null);
      } else {
        runMapStages(dependency.rdd());
      }
    }
  }
}
