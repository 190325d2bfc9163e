package dev.cistern.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.cistern.it.support.Cluster;
import dev.cistern.it.support.Driver;
import dev.cistern.it.support.Fixtures;
import dev.cistern.it.support.Fixtures.StoreKind;
import dev.cistern.it.support.Folders;
import dev.cistern.it.support.Shuffle;
import dev.cistern.it.support.Spark;
import java.io.File;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** However a shuffle ends, it leaves no object, file, folder, slot or buffer. */
@ExtendWith(Fixtures.Resolver.class)
final class CleanUpIT {
  private static final Pattern APPLICATION_ID = Pattern.compile("[0-9a-f]{32}");
  private static final long MEBIBYTES = 64;

  private static Cluster cluster;

  @BeforeAll
  static void start(Fixtures fixtures) throws Exception {
    cluster =
        Cluster.start(
            "clean-up",
            1,
            fixtures.newStore(StoreKind.MINIO),
            Map.of("worker.memory", "32m", "coordinator.lease", "5s"));
  }

  @AfterAll
  static void stop() {
    if (cluster != null) {
      cluster.close();
    }
  }

  @Test
  void aRelease() throws Exception {
    try (Spark spark = cluster.spark(Spark.WITH_CLEANER)) {
      Shuffle shuffle = Shuffle.noise(spark, MEBIBYTES, 8, 8).runMapStage();
      shuffle.assertRightAnswerWithNoRerun();
      assertHeld();

      shuffle.release();
      awaitNothingLeft();
    }
  }

  @Test
  void theApplicationsEnd() throws Exception {
    try (Spark spark = cluster.spark()) {
      Shuffle.noise(spark, MEBIBYTES, 8, 8).runMapStage().assertRightAnswerWithNoRerun();
      assertHeld();
    }
    awaitNothingLeft();
  }

  @Test
  void theLeaseOfAKilledDriver() throws Exception {
    try (Driver killed = Driver.start(MEBIBYTES, cluster.local().sparkProperties())) {
      assertHeld();
    }
    awaitNothingLeft();
  }

  private static void assertHeld() throws Exception {
    assertThat(cluster.awaitOffload().get(0).slots()).isPositive();
    assertThat(cluster.store().bytes()).isGreaterThan(MEBIBYTES << 20);
    assertThat(onDisk()).anyMatch(File::isFile);
  }

  private static void awaitNothingLeft() {
    await()
        .atMost(Duration.ofMinutes(1))
        .untilAsserted(
            () -> {
              assertThat(onDisk()).isEmpty();
              assertThat(cluster.store().objects()).isEmpty();
              assertThat(cluster.status())
                  .singleElement()
                  .returns(0, Cluster.Worker::slots)
                  .returns(0L, Cluster.Worker::memoryBytes);
            });
    assertThat(Folders.bytes(cluster.local().workerDir(1))).isLessThan(64 << 10);
  }

  private static List<File> onDisk() {
    return Folders.contents(cluster.local().workerDir(1)).stream()
        .filter(file -> APPLICATION_ID.matcher(file.getPath()).find())
        .toList();
  }
}
