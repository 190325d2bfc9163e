package dev.cistern.suites.flink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.cistern.it.support.Fixtures;
import dev.cistern.suites.flink.support.Row;
import dev.cistern.suites.flink.support.Sessions;
import dev.cistern.suites.flink.support.Sql;
import dev.cistern.testkit.flink.Flink;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.flink.api.common.JobID;
import org.apache.flink.runtime.executiongraph.AccessExecutionGraph;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** SQL queries give the answers of Flink's own shuffle, also when the plan changes at run time. */
@ExtendWith(Fixtures.Resolver.class)
@Tag("long")
class SqlIT {
  private static final String JOIN =
      "SELECT b.producer, COUNT(*), SUM(a.number), MAX(a.text) FROM skewed a JOIN small b"
          + " ON a.`key` = b.number GROUP BY b.producer";

  private static Sessions sessions;

  @BeforeAll
  static void start(Fixtures fixtures) throws Exception {
    sessions = Sessions.start(fixtures);
  }

  @AfterAll
  static void stop() {
    sessions.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT /*+ SHUFFLE_MERGE(a) */ a.`key`, COUNT(DISTINCT b.text), SUM(a.number) FROM big a"
            + " LEFT JOIN small b ON a.`key` = b.`key` GROUP BY a.`key` ORDER BY a.`key`",
        "SELECT /*+ BROADCAST(b) */ a.text, b.text FROM big a JOIN small b ON a.number = b.`key`"
            + " ORDER BY a.text, b.text LIMIT 500",
        "SELECT text FROM (SELECT text, ROW_NUMBER() OVER (PARTITION BY `key` ORDER BY text) AS n"
            + " FROM (SELECT * FROM big UNION ALL SELECT * FROM small)) WHERE n <= 2 ORDER BY text",
      })
  void queryGivesTheSameRowsInTheSameOrder(String query) throws Exception {
    assertThat(
            sessions.<List<String>>agreeOn(flink -> Sql.run(tables(flink, Map.of()), query).rows()))
        .hasSizeGreaterThanOrEqualTo(500);
  }

  @Test
  void skewedKeyIsSplitAmongConsumers() throws Exception {
    assumeFalse(Flink.isVersion1(), "Flink 2 added this");
    Map<String, String> settings = new HashMap<>();
    settings.put("table.optimizer.adaptive-broadcast-join.strategy", "none");
    settings.put("table.optimizer.join.broadcast-threshold", "-1");
    settings.put("table.optimizer.skewed-join-optimization.strategy", "forced");
    settings.put("table.optimizer.skewed-join-optimization.skewed-threshold", "100kb");

    List<Long> rowsRead = rowsReadByJoinTasks(settings);

    assertThat(rowsRead).as("no task got all 40,000 rows of key 0").allMatch(rows -> rows < 30_000);
  }

  @Test
  void joinBecomesABroadcastAtRunTime() throws Exception {
    assumeFalse(Flink.isVersion1(), "Flink 2 added this");
    Map<String, String> settings = new HashMap<>();
    settings.put("table.optimizer.adaptive-broadcast-join.strategy", "runtime_only");

    List<Long> rowsRead = rowsReadByJoinTasks(settings);

    assertThat(rowsRead).hasSizeGreaterThan(1);
    assertThat(rowsRead.stream().mapToLong(rows -> rows).sum())
        .as("each task got the whole small table")
        .isEqualTo(80_000 + 2000L * rowsRead.size());
  }

  private static List<Long> rowsReadByJoinTasks(Map<String, String> settings) throws Exception {
    AtomicReference<JobID> last = new AtomicReference<>();
    sessions.agreeOn(
        flink -> {
          Sql answer = Sql.run(tables(flink, settings), JOIN);
          last.set(answer.job());
          return answer.sortedRows();
        });
    AccessExecutionGraph graph = sessions.cistern().cluster().getExecutionGraph(last.get()).get();
    return graph.getAllVertices().values().stream()
        .filter(vertex -> vertex.getName().contains("Join"))
        .flatMap(vertex -> List.of(vertex.getTaskVertices()).stream())
        .map(task -> task.getCurrentExecutionAttempt().getIOMetrics().getNumRecordsIn())
        .toList();
  }

  private static StreamTableEnvironment tables(Flink flink, Map<String, String> settings) {
    StreamExecutionEnvironment job = flink.job(settings);
    StreamTableEnvironment tables = StreamTableEnvironment.create(job);
    settings.forEach(tables.getConfig()::set);
    tables.createTemporaryView("big", Row.source(job, 4, 10_000));
    tables.createTemporaryView("small", Row.source(job, 2, 1000));
    tables.createTemporaryView(
        "skewed", Row.source(job, 8, 10_000).map(SqlIT::halfOnKeyZero).setParallelism(8));
    return tables;
  }

  private static Row halfOnKeyZero(Row row) {
    row.key *= row.number % 2;
    return row;
  }
}
