package dev.cistern.suites.flink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.cistern.it.support.Fixtures;
import dev.cistern.suites.flink.support.Heard;
import dev.cistern.suites.flink.support.HeldJob;
import dev.cistern.suites.flink.support.Row;
import dev.cistern.suites.flink.support.Sessions;
import dev.cistern.suites.flink.support.WatchedFactory;
import dev.cistern.testkit.flink.Digest;
import dev.cistern.testkit.flink.EmbeddedFlink;
import dev.cistern.testkit.flink.Flink;
import dev.cistern.testkit.flink.FlinkSettings;
import java.lang.management.ManagementFactory;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import javax.management.ObjectName;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** What a session cluster keeps, frees and leaves alone. */
@ExtendWith(Fixtures.Resolver.class)
class SessionIT {
  private final Fixtures fixtures;

  SessionIT(Fixtures fixtures) {
    this.fixtures = fixtures;
  }

  @Test
  void taskManagerHoldsNothingAndCancellingFreesTheData() throws Exception {
    try (Flink flink = start(Flink.FACTORY_KEY, WatchedFactory.class.getName())) {
      HeldJob job = new HeldJob(flink, Row::byKey, 2, 0);

      // This is the question that Flink asks before it releases an idle TaskManager.
      assertThat(WatchedFactory.LAST.get().getPartitionsOccupyingLocalResources()).isEmpty();
      assertThat(Heard.liveShuffles()).isOne();

      job.client().cancel().get();
      await().atMost(Sessions.PATIENCE).until(() -> Heard.liveShuffles() == 0);
    }
  }

  @Test
  void onlyTheAttemptThatFlinkChoseIsRead() throws Exception {
    Map<String, String> speculation =
        Heard.in(
            FlinkSettings.of(fixtures.cluster().local()),
            "execution.batch.speculative.enabled",
            "true",
            "execution.batch.speculative.block-slow-node-duration",
            "0s",
            "slow-task-detector.check-interval",
            "200ms",
            "slow-task-detector.execution-time.baseline-lower-bound",
            "0s",
            "slow-task-detector.execution-time.baseline-multiplier",
            "1",
            "slow-task-detector.execution-time.baseline-ratio",
            "0.5");
    try (Flink flink = EmbeddedFlink.start(2, 2, speculation)) {
      StreamExecutionEnvironment job = flink.job(Map.of());
      var rows = Row.source(job, 2, Straggler.ROWS).map(new Straggler()).setParallelism(2);
      Digest.fold(Row.byKey(rows), new Row.InOrder(false)).setParallelism(1);

      assertThat(Digest.of(job.execute())).isEqualTo(Row.digestOf(2, Straggler.ROWS));
    }
  }

  @Test
  void wrongSecretFailsOnlyBatchJobs() throws Exception {
    try (Flink flink = start("cistern.secret", "not-the-secret-of-this-cluster")) {
      assertThatThrownBy(() -> smallJob(flink, "BATCH"))
          .hasStackTraceContaining("Check cistern.secret");
      assertThat(smallJob(flink, "STREAMING")).isEqualTo(Row.digestOf(2, 100));
    }
  }

  @Test
  @Tag("long")
  void hybridExchangesStayOnNetty() throws Exception {
    String mode = "ALL_EXCHANGES_HYBRID_FULL";
    long before = Heard.REGISTERED.get();
    try (Flink flink =
        start(
            "execution.batch-shuffle-mode", mode,
            "taskmanager.memory.network.min", "256m",
            "taskmanager.memory.network.max", "256m")) {
      StreamExecutionEnvironment job = flink.job(Map.of("execution.batch-shuffle-mode", mode));
      Digest.fold(Row.byKey(Row.source(job, 2, 5000)), new Row.InOrder(false)).setParallelism(2);

      assertThat(Digest.of(job.execute())).isEqualTo(Row.digestOf(2, 5000));
      assertThat(Heard.REGISTERED).hasValue(before);
    }
  }

  @Test
  @Tag("long")
  void hundredsOfJobsLeaveTheHeapFlat() throws Exception {
    try (Flink flink = start()) {
      runSmallJobs(flink, 150);
      long objects = cisternObjects();
      runSmallJobs(flink, 150);

      assertThat(objects).isPositive();
      assertThat(cisternObjects() - objects).as("less than one for each job").isLessThan(150);
    }
  }

  private Flink start(String... settings) throws Exception {
    return EmbeddedFlink.start(
        1, 2, Heard.in(FlinkSettings.of(fixtures.cluster().local()), settings));
  }

  private static void runSmallJobs(Flink flink, int count) throws Exception {
    for (int i = 0; i < count; i++) {
      assertThat(smallJob(flink, "BATCH")).isEqualTo(Row.digestOf(2, 100));
    }
    await().atMost(Sessions.PATIENCE).until(() -> Heard.liveShuffles() == 0);
  }

  private static Digest smallJob(Flink flink, String mode) throws Exception {
    StreamExecutionEnvironment job = flink.job(Map.of("execution.runtime-mode", mode));
    Digest.fold(Row.byKey(Row.source(job, 2, 100)), new Row.InOrder(false)).setParallelism(2);
    return Digest.of(job.execute());
  }

  /** Flink keeps each finished job's history, so the size of the whole heap would not tell. */
  private static long cisternObjects() throws Exception {
    Object histogram =
        ManagementFactory.getPlatformMBeanServer()
            .invoke(
                new ObjectName("com.sun.management:type=DiagnosticCommand"),
                "gcClassHistogram",
                new Object[] {new String[0]},
                new String[] {String[].class.getName()});
    return histogram
        .toString()
        .lines()
        .filter(line -> line.matches(".* dev\\.cistern\\.(flink|client|core|shaded)\\..*"))
        .mapToLong(line -> Long.parseLong(line.strip().split(" +", -1)[1]))
        .sum();
  }

  /** Task 0's first attempt pushes wrong rows, more than its arena holds, and then never ends. */
  private static final class Straggler extends RichMapFunction<Row, Row> {
    static final int ROWS = 200_000;

    @Override
    public Row map(Row row) throws InterruptedException {
      if (row.producer == 0 && getRuntimeContext().getTaskInfo().getAttemptNumber() == 0) {
        row.text = "wrong";
        if (row.number == ROWS - 1) {
          new CountDownLatch(1).await();
        }
      }
      return row;
    }
  }
}
