package dev.cistern.suites.flink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.cistern.it.support.Fixtures;
import dev.cistern.suites.flink.support.Heard;
import dev.cistern.suites.flink.support.Row;
import dev.cistern.suites.flink.support.Sessions;
import dev.cistern.suites.flink.support.Watermarks;
import dev.cistern.testkit.flink.Digest;
import dev.cistern.testkit.flink.Flink;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.flink.streaming.api.datastream.CachedDataStream;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.co.CoMapFunction;
import org.apache.flink.streaming.api.transformations.PartitionTransformation;
import org.apache.flink.streaming.api.transformations.StreamExchangeMode;
import org.apache.flink.streaming.runtime.partitioner.RebalancePartitioner;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** DataStream jobs with every shape of edge give the answers of Flink's own shuffle. */
@ExtendWith(Fixtures.Resolver.class)
class EdgesIT {
  private static final int ROWS = 5000;
  private static final Map<String, String> STATIC = scheduler("Default");
  private static final Map<String, String> ADAPTIVE = scheduler("AdaptiveBatch");

  private static Sessions sessions;

  @BeforeAll
  static void start(Fixtures fixtures) throws Exception {
    sessions = Sessions.start(fixtures);
  }

  @AfterAll
  static void stop() {
    sessions.close();
  }

  @ParameterizedTest(name = "{0}: {1} from {2} to {3}")
  @CsvSource({
    "Default, hash, 5, 3",
    "Default, forward, 5, 5",
    "Default, rescale, 3, 7",
    "Default, rescale, 7, 3",
    "Default, broadcast, 3, 4",
    "AdaptiveBatch, hash, 5, 3",
    "AdaptiveBatch, forward, 5, 5",
    "AdaptiveBatch, rescale, 3, 7",
    "AdaptiveBatch, rescale, 7, 3",
    "AdaptiveBatch, broadcast, 3, 4",
    "AdaptiveBatch, global, 3, 2",
  })
  void eachRowReachesTheSameTaskInOrder(String scheduler, String edge, int from, int to)
      throws Exception {
    // There, a consumer's rows are dealt to several subpartitions, which have no common order.
    boolean ordered = !(scheduler.equals("AdaptiveBatch") && edge.equals("rescale") && from < to);
    Digest.Hasher<Row> hasher = ordered ? new Row.InOrder(true) : (row, task) -> row.hash() + task;

    Digest answer =
        agreeOn(
            scheduler(scheduler),
            job ->
                Digest.fold(connect(Row.source(job, from, ROWS), edge), hasher)
                    .setParallelism(to)
                    .disableChaining());

    assertThat(answer.rows()).isEqualTo((long) from * ROWS * (edge.equals("broadcast") ? to : 1));
  }

  @ParameterizedTest
  @ValueSource(strings = {"hash", "rescale", "broadcast"})
  void adaptiveSchedulerChoosesTheSameParallelism(String edge) throws Exception {
    Digest answer =
        agreeOn(
            ADAPTIVE,
            job -> Digest.fold(connect(Row.source(job, 3, 4 * ROWS), edge), new TaskNumbers()));

    if (!edge.equals("broadcast")) {
      assertThat(answer.hash()).as("more than task 0 ran").isNotEqualTo(Digest.mix(1));
    }
  }

  @Test
  void keyedAggregationOverTwoExchanges() throws Exception {
    Digest answer =
        agreeOn(
            ADAPTIVE,
            job -> {
              DataStream<Row> most =
                  Row.source(job, 4, ROWS).keyBy(row -> row.key).reduce(EdgesIT::later);
              Digest.fold(
                  most.keyBy(row -> row.key % 10).reduce(EdgesIT::later),
                  (row, task) -> row.hash());
            });

    assertThat(answer.rows()).isEqualTo(10);
  }

  @Test
  void unionAndTwoInputsShareOneProducer() throws Exception {
    Digest answer =
        agreeOn(
            ADAPTIVE,
            job -> {
              DataStream<Row> rows = Row.source(job, 3, ROWS);
              DataStream<Row> union = Row.byKey(rows).union(Row.byKey(Row.source(job, 2, ROWS)));
              Digest.fold(
                      union.connect(rows.broadcast()).map(new Either()).setParallelism(2),
                      (row, task) -> row.hash() + task)
                  .setParallelism(2);
            });

    assertThat(answer.rows()).isEqualTo((5 + 2 * 3) * ROWS);
  }

  @Test
  void emptyExchangeEnds() throws Exception {
    Digest answer =
        agreeOn(ADAPTIVE, job -> Digest.fold(Row.byKey(Row.source(job, 3, 0)), (row, task) -> 1));

    assertThat(answer.rows()).isZero();
  }

  @Test
  void largeRecordsAmongSmallOnes() throws Exception {
    Digest answer =
        agreeOn(
            ADAPTIVE,
            job ->
                Digest.fold(
                        Row.byKey(
                            Row.source(job, 2, 40).map(EdgesIT::sometimesLarge).setParallelism(2)),
                        new Row.InOrder(false))
                    .setParallelism(2));

    assertThat(answer.rows()).isEqualTo(80);
  }

  @ParameterizedTest
  @ValueSource(strings = {"Default", "AdaptiveBatch"})
  void noWatermarkOvertakesARecord(String scheduler) throws Exception {
    Digest answer =
        agreeOn(
            scheduler(scheduler),
            job -> {
              DataStream<Row> marked =
                  Row.source(job, 3, ROWS)
                      .transform("emit", Row.TYPE, new Watermarks.Emitter())
                      .setParallelism(3);
              Digest.fold(
                  Row.byKey(marked).transform("check", Row.TYPE, new Watermarks.Checker()),
                  (row, task) -> row.hash());
            });

    assertThat(answer).isEqualTo(Row.digestOf(3, ROWS));
  }

  /** The pipelined edge deploys the consumer before the blocking one's producers are known. */
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void taskWithBothKindsOfEdge(boolean blockingFirst) throws Exception {
    long before = Heard.COMMITTED.get();

    Digest answer =
        run(
            sessions.cistern(),
            STATIC,
            job -> {
              DataStream<Row> rows = Row.source(job, 2, ROWS);
              DataStream<Row> blocking = exchange(rows, StreamExchangeMode.BATCH);
              DataStream<Row> pipelined = exchange(rows, StreamExchangeMode.PIPELINED);
              DataStream<Row> first = blockingFirst ? blocking : pipelined;
              DataStream<Row> second = blockingFirst ? pipelined : blocking;
              DataStream<Row> both = first.connect(second).map(new Either());
              Digest.fold(both, (row, task) -> row.hash()).setParallelism(2);
            });

    assertThat(answer.hash()).isEqualTo(2 * Row.digestOf(2, ROWS).hash());
    await().atMost(Sessions.PATIENCE).until(() -> Heard.COMMITTED.get() == before + 2);
  }

  @Test
  void streamingJobStaysOnNetty() throws Exception {
    long before = Heard.REGISTERED.get();
    Map<String, String> streaming =
        Map.of("execution.runtime-mode", "STREAMING", "execution.checkpointing.interval", "50ms");

    Digest answer =
        run(
            sessions.cistern(),
            streaming,
            job ->
                Digest.fold(Row.byKey(Row.source(job, 3, ROWS)), new Row.InOrder(false))
                    .setParallelism(4));

    assertThat(answer).isEqualTo(Row.digestOf(3, ROWS));
    assertThat(Heard.REGISTERED).hasValue(before);
  }

  @Test
  void cachedResultOutlivesItsJob() throws Exception {
    StreamExecutionEnvironment job = sessions.cistern().job(Map.of("parallelism.default", "2"));
    CachedDataStream<Row> cached =
        Row.byKey(Row.source(job, 3, ROWS)).map(row -> row).setParallelism(2).cache();
    Digest.fold(cached, (row, task) -> row.hash());
    assertThat(Digest.of(job.execute())).isEqualTo(Row.digestOf(3, ROWS));
    await()
        .atMost(Sessions.PATIENCE)
        .until(
            () -> !sessions.cistern().cluster().listCompletedClusterDatasetIds().get().isEmpty());
    long committed = Heard.COMMITTED.get();

    Digest.fold(cached, (row, task) -> row.hash());

    assertThat(Digest.of(job.execute())).isEqualTo(Row.digestOf(3, ROWS));
    assertThat(Heard.COMMITTED).as("the source ran only once").hasValue(committed);
  }

  private static Digest agreeOn(
      Map<String, String> settings, Consumer<StreamExecutionEnvironment> graph) throws Exception {
    return sessions.agreeOn(flink -> run(flink, settings, graph));
  }

  private static Digest run(
      Flink flink, Map<String, String> settings, Consumer<StreamExecutionEnvironment> graph)
      throws Exception {
    StreamExecutionEnvironment job = flink.job(settings);
    graph.accept(job);
    return Digest.of(job.execute());
  }

  private static Map<String, String> scheduler(String name) {
    return name.equals("Default")
        ? Map.of("jobmanager.scheduler", name, "parallelism.default", "2")
        : Map.of("jobmanager.scheduler", name);
  }

  private static DataStream<Row> connect(DataStream<Row> rows, String edge) {
    return switch (edge) {
      case "hash" -> Row.byKey(rows);
      case "forward" -> rows.forward();
      case "rescale" -> rows.rescale();
      case "broadcast" -> rows.broadcast();
      case "global" -> rows.global();
      default -> throw new IllegalArgumentException(edge);
    };
  }

  private static DataStream<Row> exchange(DataStream<Row> rows, StreamExchangeMode mode) {
    return new DataStream<>(
        rows.getExecutionEnvironment(),
        new PartitionTransformation<>(
            rows.getTransformation(), new RebalancePartitioner<>(), mode));
  }

  private static Row later(Row one, Row other) {
    return one.hash() > other.hash() ? one : other;
  }

  private static Row sometimesLarge(Row row) {
    if (row.number % 5 == 0) {
      row.text = row.text.repeat(1 + (int) row.number * 4000);
    }
    return row;
  }

  private static final class Either implements CoMapFunction<Row, Row, Row> {
    @Override
    public Row map1(Row row) {
      return row;
    }

    @Override
    public Row map2(Row row) {
      return row;
    }
  }

  /** Counts each task once, and ignores its rows. */
  private static final class TaskNumbers implements Digest.Hasher<Row> {
    private boolean counted;

    @Override
    public long hash(Row row, int task) {
      long hash = counted ? 0 : task + 1;
      counted = true;
      return hash;
    }
  }
}
