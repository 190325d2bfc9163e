package dev.cistern.suites.flink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.cistern.it.support.Cluster;
import dev.cistern.it.support.Fixtures;
import dev.cistern.it.support.Fixtures.StoreKind;
import dev.cistern.it.support.TestStore;
import dev.cistern.suites.flink.support.HeldJob;
import dev.cistern.suites.flink.support.Row;
import dev.cistern.suites.flink.support.Sessions;
import dev.cistern.testkit.flink.Digest;
import dev.cistern.testkit.flink.FlinkSettings;
import dev.cistern.testkit.flink.StandaloneFlink;
import dev.cistern.testkit.flink.TaskSource;
import dev.cistern.testkit.spark.ChildProcess;
import java.util.Arrays;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.flink.api.common.typeinfo.PrimitiveArrayTypeInfo;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The JobManager and TaskManagers are processes, with Flink's default limit on direct memory. */
@ExtendWith(Fixtures.Resolver.class)
class ProcessesIT {
  @Test
  void nothingRerunsWhenTheTaskManagerAndEveryWorkerDie(Fixtures fixtures) throws Exception {
    try (Cluster cluster = Cluster.start("all", 2, fixtures.newStore(StoreKind.MINIO), Map.of());
        StandaloneFlink flink = flinkOn(cluster)) {
      ChildProcess first = flink.startTaskManager();
      flink.startJobManager();
      HeldJob job = new HeldJob(flink, Row::byKey, 4, 10);
      await().atMost(Sessions.PATIENCE).until(() -> metric(flink, "bytesWritten") > 1 << 20);

      kill(first);
      flink.startTaskManager();
      cluster.awaitOffload();
      cluster.killAndWipe(1);
      cluster.killAndWipe(2);

      assertThat(job.finish()).isEqualTo(HeldJob.ANSWER);
      assertThat(job.runs("producer")).containsExactly(0, 1, 2, 3, 4, 5, 6, 7);
      await().atMost(Sessions.PATIENCE).until(() -> metric(flink, "bytesRead") > 1 << 20);
      assertThat(metric(flink, "bytesWritten")).isZero();
      await().atMost(Sessions.PATIENCE).until(() -> cluster.store().bytes() == 0);
    }
  }

  @Test
  @Tag("long")
  void deadJobManagersDataIsFreedAndItsSuccessorStartsAfresh(Fixtures fixtures) throws Exception {
    TestStore store = fixtures.newStore(StoreKind.MINIO);
    try (Cluster cluster = Cluster.start("lease", 1, store, Map.of("coordinator.lease", "20s"));
        StandaloneFlink flink = flinkOn(cluster)) {
      flink.startTaskManager();
      ChildProcess first = flink.startJobManager();
      HeldJob orphan = new HeldJob(flink, Row::byKey, 2, 0);
      cluster.awaitOffload();
      assertThat(orphan.runs("producer")).hasSize(HeldJob.PRODUCERS);
      assertThat(store.bytes()).isGreaterThan(1 << 20);

      kill(first);
      flink.startJobManager();
      // The same shuffle and attempt numbers as before, with other rows.
      StreamExecutionEnvironment job = flink.job(Map.of());
      Digest.fold(Row.byKey(Row.source(job, HeldJob.PRODUCERS, 100)), new Row.InOrder(false))
          .setParallelism(2);

      assertThat(Digest.of(job.execute())).isEqualTo(Row.digestOf(HeldJob.PRODUCERS, 100));
      await().atMost(Sessions.PATIENCE).until(() -> store.bytes() == 0);
    }
  }

  @Test
  @Tag("long")
  void recordLargerThanAllDirectMemoryPasses(Fixtures fixtures) throws Exception {
    try (StandaloneFlink flink = flinkOn(fixtures.cluster())) {
      flink.startTaskManager();
      flink.startJobManager();
      StreamExecutionEnvironment job = flink.job(Map.of());
      var records =
          TaskSource.of(
              job,
              1,
              PrimitiveArrayTypeInfo.BYTE_PRIMITIVE_ARRAY_TYPE_INFO,
              task -> IntStream.of(200_000_000).mapToObj(ProcessesIT::noise).iterator());
      job.getConfig().enableObjectReuse();
      Digest.fold(records.rebalance(), (bytes, task) -> Arrays.hashCode(bytes)).setParallelism(2);

      assertThat(Digest.of(job.execute()))
          .isEqualTo(new Digest(1, Digest.mix(Arrays.hashCode(noise(200_000_000)))));
    }
  }

  private static StandaloneFlink flinkOn(Cluster cluster) throws Exception {
    Map<String, String> settings = FlinkSettings.of(cluster.local());
    settings.put("heartbeat.interval", "1s");
    settings.put("heartbeat.timeout", "2min");
    settings.put("metrics.fetcher.update-interval", "200ms");
    settings.put("cluster.registration.max-timeout", "1s");
    settings.put("cluster.registration.error-delay", "1s");
    return new StandaloneFlink(Fixtures.newFolder("flink"), settings);
  }

  /** Summed over the live TaskManagers, or -1 before Flink has fetched it. */
  private static double metric(StandaloneFlink flink, String name) throws Exception {
    String body = flink.get("/taskmanagers/metrics?agg=sum&get=Status.Shuffle.Cistern." + name);
    return Pattern.compile("\"sum\":([^}]+)")
        .matcher(body)
        .results()
        .mapToDouble(found -> Double.parseDouble(found.group(1)))
        .findAny()
        .orElse(-1);
  }

  private static void kill(ChildProcess child) {
    child.process().destroyForcibly().onExit().join();
  }

  private static byte[] noise(int length) {
    byte[] bytes = new byte[length];
    new SplittableRandom(length).nextBytes(bytes);
    return bytes;
  }
}
