package dev.cistern.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cistern.it.support.Cluster;
import dev.cistern.it.support.Fixtures;
import dev.cistern.it.support.Fixtures.StoreKind;
import dev.cistern.it.support.Shuffle;
import dev.cistern.it.support.Spark;
import dev.cistern.it.support.TestStore;
import dev.cistern.testkit.spark.Checksum;
import java.util.List;
import java.util.Map;
import org.apache.spark.HashPartitioner;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaPairRDD;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import scala.Tuple2;

/** Workers get SIGKILL and lose their disks between the map and the reduce stage. */
@ExtendWith(Fixtures.Resolver.class)
final class WorkerLossIT {
  private final Fixtures fixtures;

  WorkerLossIT(Fixtures fixtures) {
    this.fixtures = fixtures;
  }

  @Test
  void theStoreOutlivesEveryWorker() throws Exception {
    try (Cluster cluster =
            Cluster.start("all-killed", 2, fixtures.newStore(StoreKind.MINIO), Map.of());
        Spark spark = cluster.spark()) {
      Shuffle shuffle = Shuffle.noise(spark, 32, 8, 16).runMapStage();
      cluster.awaitOffload();
      cluster.killAndWipe(1);
      cluster.killAndWipe(2);

      shuffle.assertRightAnswerWithNoRerun();
    }
  }

  @Test
  void theSurvivorAdoptsADeadWorkersSlots() throws Exception {
    try (Cluster cluster =
            Cluster.start("adoption", 2, fixtures.newStore(StoreKind.FOLDER), Map.of());
        Spark spark = cluster.spark()) {
      Shuffle shuffle = Shuffle.noise(spark, 32, 8, 16).runMapStage();
      cluster.awaitOffload();
      cluster.killAndWipe(1);

      shuffle.assertRightAnswerWithNoRerun();
      assertThat(cluster.status())
          .anySatisfy(survivor -> assertThat(survivor.fetchedBytes()).isGreaterThan(15 << 20));
    }
  }

  @Test
  void aReplicaStandsInWithNoStore() throws Exception {
    try (Cluster cluster = Cluster.start("replica", 2, TestStore.NONE, Map.of());
        Spark spark = cluster.spark(Map.of("spark.cistern.replicas", "2"))) {
      Shuffle shuffle = Shuffle.noise(spark, 32, 8, 16).runMapStage();
      cluster.killAndWipe(1);

      shuffle.assertRightAnswerWithNoRerun();
    }
  }

  /** Map N writes only partition N, and each worker holds half of the partitions. */
  @Test
  void withNeitherOnlyTheLostMapsRunAgain() throws Exception {
    try (Cluster cluster = Cluster.start("rerun", 2, TestStore.NONE, Map.of());
        Spark spark = cluster.spark()) {
      JavaPairRDD<Integer, Long> pairs =
          spark
              .sql()
              .range(0, 80_000, 1, 8)
              .javaRDD()
              .mapToPair(id -> new Tuple2<>(TaskContext.getPartitionId(), id));
      JavaPairRDD<Integer, Long> shuffled = pairs.partitionBy(new HashPartitioner(8));
      Shuffle shuffle =
          new Shuffle(spark, shuffled.rdd(), checksum(pairs), () -> checksum(shuffled))
              .runMapStage();
      cluster.killAndWipe(1);

      shuffle.assertRightAnswer();
      assertThat(spark.runs().rerunMaps()).isIn(List.of(0, 1, 2, 3), List.of(4, 5, 6, 7));
      assertThat(spark.runs().maps()).hasSize(8 + 4);
    }
  }

  private static Checksum checksum(JavaPairRDD<Integer, Long> pairs) {
    return Checksum.of(pairs.map(pair -> pair._2() * 8 + pair._1()), value -> value);
  }
}
