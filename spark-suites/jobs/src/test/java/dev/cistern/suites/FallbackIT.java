package dev.cistern.suites;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.cistern.it.support.Cluster;
import dev.cistern.it.support.Fixtures;
import dev.cistern.it.support.Spark;
import dev.cistern.suites.support.Service;
import dev.cistern.suites.support.Sums;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.core.Appender;
import org.apache.logging.log4j.core.Logger;
import org.apache.logging.log4j.core.appender.WriterAppender;
import org.apache.spark.MapOutputTrackerMaster;
import org.apache.spark.SparkEnv;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.scheduler.MapStatus;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import scala.collection.JavaConverters;

/** With {@code spark.cistern.fallback}, Spark's own shuffle takes what Cistern cannot. */
@ExtendWith(Service.Resolver.class)
final class FallbackIT {
  private static final String FALLBACK = "spark.cistern.fallback";

  private final Sums sums = new Sums(0, 3);
  private final StringWriter log = new StringWriter();
  private final Appender appender =
      WriterAppender.createAppender(null, null, log, "fallback", false, false);
  private final Logger logger = (Logger) LogManager.getRootLogger();
  private final Service service;

  FallbackIT(Service service) {
    this.service = service;
  }

  /** Direct mode with fallback. A file in the folder's place is an outage. */
  static Map<String, String> direct(Path store) {
    return Map.of(
        "spark.shuffle.manager",
        "dev.cistern.spark.CisternShuffleManager",
        "spark.cistern.store",
        "file://" + store.toUri().getRawPath(),
        FALLBACK,
        "true");
  }

  @BeforeEach
  void listen() {
    appender.start();
    logger.addAppender(appender);
  }

  @AfterEach
  void stopListening() {
    logger.removeAppender(appender);
  }

  @Test
  void aHealthyClusterTakesTheShuffle() throws Exception {
    try (Spark spark = service.spark(Map.of(FALLBACK, "true"))) {
      assertThat(runsOnCistern(spark)).isTrue();
      spark.assertUndisturbed();
    }
  }

  @Test
  void aRefusalIsLoggedAndByDefaultFails() throws Exception {
    String secret = "spark.cistern.secret";
    String wrong = "not the secret of this cluster";
    assertThatThrownBy(() -> service.spark(Map.of(secret, wrong))).hasMessageContaining(secret);

    try (Spark spark = service.spark(Map.of(secret, wrong, FALLBACK, "true"))) {
      assertThat(runsOnCistern(spark)).isFalse();
      assertThat(spark.sql().range(0, 1000, 1, 3).selectExpr("id % 7").distinct().count())
          .isEqualTo(7);
    }
    assertThat(log.toString()).containsPattern("Shuffle 0 falls back .*" + secret);
  }

  @Test
  void aMisspeltKeyStillFails() {
    assertThatThrownBy(() -> service.spark(Map.of("spark.cistern.replica", "2", FALLBACK, "true")))
        .hasMessageContaining("spark.cistern.replica");
  }

  @Test
  void shufflesReturnToCisternAfterAnOutageAndOldOnesStayReadable() throws Exception {
    Path store = Files.createFile(Fixtures.newFolder("outage").resolve("shuffles"));
    try (Spark spark = Spark.local(direct(store))) {
      JavaPairRDD<Long, Long> early = sums.shuffled(spark);
      assertThat(Sums.of(early)).isEqualTo(sums.expected());
      assertThat(lastWasCisterns()).isFalse();

      Files.delete(store);
      await().pollInSameThread().atMost(Duration.ofMinutes(2)).until(() -> runsOnCistern(spark));

      assertThat(Sums.of(Sums.shuffled(early.values()))).isEqualTo(sums.expected());
      assertThat(lastWasCisterns()).isTrue();
    }
  }

  @Test
  @Tag("long")
  void theClusterDiesUnderARunningApplication() throws Exception {
    try (Cluster cluster = service.newCluster()) {
      try (Spark spark = cluster.spark(Map.of(FALLBACK, "true"))) {
        assertThat(runsOnCistern(spark)).isTrue();

        cluster.killAndWipe(1);
        assertThat(runsOnCistern(spark)).isFalse();

        ProcessHandle coordinator = cluster.local().coordinator(1);
        coordinator.destroyForcibly();
        coordinator.onExit().join();
        assertThat(runsOnCistern(spark)).isFalse();
        assertThat(spark.runs().failures()).isEmpty();
      }
      try (Spark spark = cluster.spark(Map.of(FALLBACK, "true"))) {
        assertThat(runsOnCistern(spark)).isFalse();
      }
    }
    assertThat(log.toString())
        .contains("Shuffle 1 falls back", "Shuffle 2 falls back", "Starting without Cistern");
  }

  @Test
  @Tag("long")
  void byDefaultAJobWithNoWorkerFailsWithTheCause() throws Exception {
    try (Cluster cluster = service.newCluster();
        Spark spark = cluster.spark(Map.of("spark.cistern.timeout", "2s"))) {
      cluster.killAndWipe(1);

      assertThatThrownBy(() -> Sums.of(sums.shuffled(spark)))
          .hasMessageContaining("CisternException")
          .hasMessageFindingMatch("(?i)worker|127\\.0\\.0\\.1:\\d+");
    }
  }

  /** Runs a new shuffle, which must give the right answer wherever it goes. */
  private boolean runsOnCistern(Spark spark) {
    assertThat(Sums.of(sums.shuffled(spark))).isEqualTo(sums.expected());
    return lastWasCisterns();
  }

  /** Whether the newest shuffle's output is on Cistern's made-up host. */
  private static boolean lastWasCisterns() {
    var tracker = (MapOutputTrackerMaster) SparkEnv.get().mapOutputTracker();
    int last =
        JavaConverters.asJavaCollection(tracker.shuffleStatuses().keys()).stream()
            .mapToInt(Integer.class::cast)
            .max()
            .orElseThrow();
    MapStatus output = tracker.shuffleStatuses().apply(last).mapStatuses()[0];
    return output.location().host().equals("cistern.invalid");
  }
}
