package dev.cistern.suites;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.udf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.cistern.it.support.Spark;
import dev.cistern.suites.support.Service;
import dev.cistern.suites.support.Sums;
import dev.cistern.suites.support.Versions;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.spark.MapOutputTrackerMaster;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.scheduler.MapStatus;
import org.apache.spark.shuffle.FetchFailedException;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import scala.Function1;
import scala.reflect.ClassTag$;

/** Stages that Spark must run again as a whole, since a second run of a map writes other rows. */
@ExtendWith(Service.Resolver.class)
final class RerunsIT {
  private static final String CHECKSUM = "spark.sql.shuffle.orderIndependentChecksum.";
  private static final int PARTITIONS = 4;
  private static final AtomicBoolean hasFailed = new AtomicBoolean();

  private final Sums sums = new Sums(0, 2);
  private final Service service;
  private Spark spark;

  RerunsIT(Service service) {
    this.service = service;
  }

  /** With one thread, the other readers are done when the last one fails. */
  private void start(int threads) throws Exception {
    hasFailed.set(false);
    spark = service.spark(Map.of("spark.master", "local[" + threads + ",4]"));
  }

  @AfterEach
  void stop() {
    try (Spark started = spark) {
      if (started != null) {
        assertThat(hasFailed).isTrue();
        started.assertCisternCarriedTheShuffles();
      }
    }
  }

  @Test
  void anIndeterminateStageLosesNoRowAndRepeatsNone() throws Exception {
    start(1);
    JavaRDD<Long> dealt =
        Sums.shuffled(sums.numbers(spark))
            .values()
            .mapPartitions(RerunsIT::inAnotherOrder)
            .repartition(PARTITIONS);

    assertThat(Sums.of(Sums.shuffled(failingOnce(dealt, 1)))).isEqualTo(sums.expected());
  }

  @Test
  void rowChecksumsRevealARerunThatWroteOtherRows() throws Exception {
    assertThat(scatteredByAttempt(true)).isEqualTo(sums.expected());
  }

  /** Shows that the test above depends on the checksums. */
  @Test
  void withoutRowChecksumsSparkCannotTell() throws Exception {
    assertThat(scatteredByAttempt(false)).isNotEqualTo(sums.expected());
  }

  @Test
  void aBarrierStageRunsAgainAsAWhole() throws Exception {
    start(2);
    JavaRDD<Long> barrier =
        sums.numbers(spark)
            .rdd()
            .barrier()
            .<Long>mapPartitions(
                (Identity) numbers -> numbers, false, ClassTag$.MODULE$.apply(Long.class))
            .toJavaRDD();

    assertThat(failingOnce(Sums.shuffled(barrier).values(), 0).collect().stream().sorted().toList())
        .isEqualTo(sums.range());
    assertThat(spark.runs().rerunMaps()).containsExactly(0, 1);
  }

  private interface Identity
      extends Function1<scala.collection.Iterator<Long>, scala.collection.Iterator<Long>>,
          Serializable {}

  /** The function claims to be deterministic, so only the rows themselves give it away. */
  private Map<Long, Long> scatteredByAttempt(boolean checksums) throws Exception {
    assumeTrue(Versions.sparkIsAtLeast(4, 1), "Spark has no row checksums");
    start(1);
    spark.sql().conf().set(CHECKSUM + "enabled", checksums);
    spark.sql().conf().set(CHECKSUM + "enableFullRetryOnMismatch", checksums);
    UDF1<Long, Integer> anywhere = id -> (int) (id / (1 + TaskContext.get().taskAttemptId()));
    JavaRDD<Long> scattered =
        spark
            .sql()
            .range(0, sums.range().size(), 1, 2)
            .repartition(PARTITIONS, udf(anywhere, DataTypes.IntegerType).apply(col("id")))
            .javaRDD();
    return Sums.of(Sums.shuffled(failingOnce(scattered, 0)));
  }

  private static Iterator<Long> inAnotherOrder(Iterator<Long> numbers) {
    List<Long> all = new ArrayList<>();
    numbers.forEachRemaining(all::add);
    Collections.shuffle(all, new Random(TaskContext.get().taskAttemptId()));
    return all.iterator();
  }

  /** The last partition's first task reports that it could not fetch the first map's output. */
  private static JavaRDD<Long> failingOnce(JavaRDD<Long> input, int shuffle) {
    return input.mapPartitions(
        numbers -> {
          if (TaskContext.getPartitionId() == PARTITIONS - 1 && !hasFailed.getAndSet(true)) {
            var tracker = (MapOutputTrackerMaster) SparkEnv.get().mapOutputTracker();
            MapStatus lost = tracker.shuffleStatuses().apply(shuffle).mapStatuses()[0];
            throw new FetchFailedException(
                lost.location(), shuffle, lost.mapId(), 0, PARTITIONS - 1, "Staged", null);
          }
          return numbers;
        });
  }
}
