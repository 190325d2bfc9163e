package dev.cistern.suites.flink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.cistern.it.support.Cluster;
import dev.cistern.it.support.Fixtures;
import dev.cistern.it.support.Fixtures.StoreKind;
import dev.cistern.it.support.TestStore;
import dev.cistern.suites.flink.support.Heard;
import dev.cistern.suites.flink.support.HeldJob;
import dev.cistern.suites.flink.support.Row;
import dev.cistern.suites.flink.support.Sessions;
import dev.cistern.testkit.flink.EmbeddedFlink;
import dev.cistern.testkit.flink.FlinkSettings;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Workers die and bytes rot between a job's producers and its consumers. */
@ExtendWith(Fixtures.Resolver.class)
class LossIT {
  private static final List<Integer> EACH_ONCE =
      IntStream.range(0, HeldJob.PRODUCERS).boxed().toList();

  /** A rescale edge puts the first four producers on one worker and the last four on the other. */
  @Test
  void exactlyTheLostProducersRerunAfterOneFailure() throws Exception {
    try (Cluster cluster = Cluster.start("lost", 2, TestStore.NONE, Map.of());
        EmbeddedFlink flink = EmbeddedFlink.start(1, 2, FlinkSettings.of(cluster.local()))) {
      HeldJob job = new HeldJob(flink, DataStream::rescale, 1, 1);
      cluster.killAndWipe(1);

      assertThat(job.finish()).isEqualTo(HeldJob.ANSWER);
      assertThat(job.runs("producer"))
          .isIn(
              List.of(0, 0, 1, 1, 2, 2, 3, 3, 4, 5, 6, 7),
              List.of(0, 1, 2, 3, 4, 4, 5, 5, 6, 6, 7, 7));
      assertThat(job.runs("consumer")).containsExactly(0, 0);
    }
  }

  @Test
  void damagedBytesRerunTheirProducer() throws Exception {
    Path store = Fixtures.newFolder("store");
    try (EmbeddedFlink flink = EmbeddedFlink.start(1, 2, directMode(store))) {
      HeldJob job = new HeldJob(flink, Row::byKey, 1, 1);
      Path segment = segments(store).get(3);
      byte[] bytes = Files.readAllBytes(segment);
      bytes[bytes.length / 2] ^= 1;
      Files.write(segment, bytes);

      assertThat(job.finish()).isEqualTo(HeldJob.ANSWER);
      assertThat(job.runs("producer")).containsAll(EACH_ONCE).hasSize(HeldJob.PRODUCERS + 1);
      await().atMost(Sessions.PATIENCE).ignoreExceptions().until(() -> segments(store).isEmpty());
    }
  }

  @Test
  void jobThatMayNotRestartFailsAndNamesTheLoss() throws Exception {
    Path store = Fixtures.newFolder("store");
    try (EmbeddedFlink flink = EmbeddedFlink.start(1, 2, directMode(store))) {
      HeldJob job = new HeldJob(flink, Row::byKey, 1, 0);
      Files.delete(segments(store).get(0));

      assertThatThrownBy(job::finish).hasStackTraceContaining("No copy survives");
    }
  }

  @Test
  @Tag("long")
  void replicaServesWhatWasNeverOffloaded() throws Exception {
    try (Cluster cluster = Cluster.start("replica", 2, TestStore.NONE, Map.of());
        EmbeddedFlink flink =
            EmbeddedFlink.start(
                1, 2, Heard.in(FlinkSettings.of(cluster.local()), "cistern.replicas", "2"))) {
      HeldJob job = new HeldJob(flink, Row::byKey, 4, 0);
      cluster.killAndWipe(1);

      assertThat(job.finish()).isEqualTo(HeldJob.ANSWER);
      assertThat(job.runs("producer")).isEqualTo(EACH_ONCE);
    }
  }

  @Test
  @Tag("long")
  void adopterServesAFlinkThatCannotReadTheStore(Fixtures fixtures) throws Exception {
    try (Cluster cluster =
        Cluster.start("adopt", 2, fixtures.newStore(StoreKind.MINIO), Map.of())) {
      Map<String, String> settings = FlinkSettings.of(cluster.local());
      settings.put("cistern.s3.secret-key", "not-the-key");
      try (EmbeddedFlink flink = EmbeddedFlink.start(1, 2, settings)) {
        HeldJob job = new HeldJob(flink, Row::byKey, 4, 0);
        cluster.awaitOffload();
        cluster.killAndWipe(1);

        assertThat(job.finish()).isEqualTo(HeldJob.ANSWER);
        assertThat(job.runs("producer")).isEqualTo(EACH_ONCE);
      }
    }
  }

  private static Map<String, String> directMode(Path store) {
    return FlinkSettings.of(Map.of("store", store.toUri().toString()));
  }

  private static List<Path> segments(Path store) throws Exception {
    try (Stream<Path> files = Files.walk(store)) {
      return files
          .filter(Files::isRegularFile)
          .filter(file -> file.getFileName().toString().matches("\\d+-\\d+"))
          .toList();
    }
  }
}
