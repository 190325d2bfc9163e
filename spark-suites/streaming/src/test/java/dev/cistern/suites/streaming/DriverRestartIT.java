package dev.cistern.suites.streaming;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.cistern.suites.streaming.Application.Report;
import dev.cistern.testkit.spark.LocalCluster;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/**
 * The killed driver's shuffles are still on the worker when the next one starts, with the same
 * settings and the same shuffle ids.
 */
@Tag("long")
final class DriverRestartIT {
  private static final int BATCH_SECONDS = Integer.getInteger("batch.seconds", 3);
  private static final int WINDOW_BATCHES = 3;
  private static final int RECORDS_PER_ROUND = 2000;

  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  private static Path dir;

  private static LocalCluster cluster;
  private static Kafka kafka;

  private final Random random = new Random(1);
  private final Map<String, Long> sent = new HashMap<>();

  @BeforeAll
  static void start() throws Exception {
    cluster = LocalCluster.in(dir.resolve("cistern")).workers(1).start();
    kafka = new Kafka(dir.resolve("kafka"));
  }

  @AfterAll
  static void stop() {
    try (LocalCluster last = cluster;
        Kafka first = kafka) {
      // Closes those that were started.
    }
  }

  @Test
  void discretizedStreams() throws Exception {
    try (Application application = example("StreamingWordCount", "" + BATCH_SECONDS)) {
      killAndRestart(application, "StreamingWordCount");
      await()
          .atMost(Duration.ofMinutes(4))
          .until(() -> kafka.committed("word-count") == 3 * RECORDS_PER_ROUND);
      application.await(
          "An empty window",
          () -> application.reports().lastEntry().getValue().counts("window").isEmpty());
      application.kill();

      assertEveryBatchAddsUp(application.reports());
      application.assertEachDriverWasANewCisternApplication();
    }
  }

  @Test
  void structuredStreaming() throws Exception {
    try (Application application = example("StructuredWordCount")) {
      killAndRestart(application, "StructuredWordCount");
      application.kill();

      assertThat(application.reports().firstEntry().getValue().counts("total")).isNotEqualTo(sent);
      application.assertEachDriverWasANewCisternApplication();
    }
  }

  /** The example reads a topic of its own name. */
  private static Application example(String name, String... more) throws Exception {
    kafka.createTopic(name);
    List<String> arguments =
        new ArrayList<>(List.of(kafka.address(), name, "" + dir.resolve(name)));
    arguments.addAll(List.of(more));
    Path properties = cluster.dir().resolve("spark.properties");
    return new Application(dir.resolve(name), properties, name, arguments.toArray(String[]::new));
  }

  /**
   * Words arrive before the kill, during the batch that it cuts short, and while no driver runs.
   */
  private void killAndRestart(Application application, String topic) throws Exception {
    sendRound(topic);
    application.start();
    awaitTotals(application);

    sendRound(topic);
    application.awaitMapStage();
    application.kill();

    sendRound(topic);
    application.start();
    awaitTotals(application);
  }

  private void awaitTotals(Application application) throws Exception {
    application.await("The totals", () -> sum(application.totals()) >= sum(sent));
    assertThat(application.totals()).isEqualTo(sent);
  }

  private void sendRound(String topic) throws Exception {
    List<ProducerRecord<String, String>> records = new ArrayList<>();
    for (int i = 0; i < RECORDS_PER_ROUND; i++) {
      String key = i % 3 == 0 ? null : word();
      records.add(new ProducerRecord<>(topic, i % Kafka.PARTITIONS, key, word() + " " + word()));
    }
    kafka.send(records);
  }

  private String word() {
    String word = "w" + random.nextInt(200);
    sent.merge(word, 1L, Long::sum);
    return word;
  }

  /** Kafka decides where batches end. From there, every window and total follows. */
  private void assertEveryBatchAddsUp(NavigableMap<Long, Report> byTime) {
    List<Report> reports = List.copyOf(byTime.values());
    assertThat(byTime.lastKey() - byTime.firstKey())
        .isEqualTo(1000L * BATCH_SECONDS * (reports.size() - 1));
    assertThat(added(reports)).isEqualTo(sent);
    for (int end = 1; end <= reports.size(); end++) {
      Report report = reports.get(end - 1);
      Map<String, Long> window = added(reports.subList(Math.max(0, end - WINDOW_BATCHES), end));
      assertThat(report.counts("window")).isEqualTo(window);
      assertThat(report.counts("window-by-inverse")).isEqualTo(window);
      assertThat(sum(report.counts("window-size"))).isEqualTo(sum(window));
      assertThat(report.counts("total")).isEqualTo(added(reports.subList(0, end)));
      assertThat(report.counts("total-by-state")).isEqualTo(report.counts("total"));
    }
  }

  private static Map<String, Long> added(List<Report> batches) {
    Map<String, Long> all = new HashMap<>();
    batches.forEach(batch -> batch.counts("batch").forEach((w, n) -> all.merge(w, n, Long::sum)));
    return all;
  }

  private static long sum(Map<String, Long> counts) {
    return counts.values().stream().mapToLong(Long::longValue).sum();
  }
}
