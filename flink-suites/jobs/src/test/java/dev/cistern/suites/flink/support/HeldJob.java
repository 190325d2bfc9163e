package dev.cistern.suites.flink.support;

import static org.awaitility.Awaitility.await;

import dev.cistern.it.support.Fixtures;
import dev.cistern.testkit.flink.Digest;
import dev.cistern.testkit.flink.Flink;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/**
 * A job of one exchange, whose consumers wait before they read until the test lets them. Tasks
 * leave files behind, so that their runs can be counted in whichever process they were.
 */
public final class HeldJob {
  public static final int PRODUCERS = 8;
  public static final int ROWS = 20_000;
  public static final Digest ANSWER = Row.digestOf(PRODUCERS, ROWS);

  private final Path dir;
  private final JobClient client;

  /** Returns when every producer has finished. The job survives {@code restarts} failures. */
  public HeldJob(Flink flink, UnaryOperator<DataStream<Row>> edge, int consumers, int restarts)
      throws Exception {
    dir = Fixtures.newFolder("job");
    StreamExecutionEnvironment job =
        flink.job(
            Map.of(
                "restart-strategy.type", "fixed-delay",
                "restart-strategy.fixed-delay.attempts", Integer.toString(restarts),
                "restart-strategy.fixed-delay.delay", "0s"));
    DataStream<Row> rows =
        Row.source(job, PRODUCERS, ROWS)
            .map(new Marker(dir.toString(), "producer"))
            .setParallelism(PRODUCERS);
    Digest.fold(
            edge.apply(rows).map(new Marker(dir.toString(), "consumer")).setParallelism(consumers),
            new Row.InOrder(false))
        .setParallelism(consumers);
    client = job.executeAsync();
    await()
        .atMost(Sessions.PATIENCE)
        .until(() -> !runs("consumer").isEmpty() || client.getJobStatus().get().isTerminalState());
  }

  public JobClient client() {
    return client;
  }

  public Digest finish() throws Exception {
    Files.createFile(dir.resolve("go"));
    return Digest.of(client.getJobExecutionResult().get());
  }

  /** The number of the task in each run of a producer or consumer, sorted. */
  public List<Integer> runs(String role) {
    return Arrays.stream(dir.toFile().list())
        .filter(name -> name.startsWith(role))
        .map(name -> Integer.valueOf(name.split("-", -1)[1]))
        .sorted()
        .toList();
  }

  private static final class Marker extends RichMapFunction<Row, Row> {
    private final String dir;
    private final String role;

    Marker(String dir, String role) {
      this.dir = dir;
      this.role = role;
    }

    @Override
    public void open(OpenContext context) throws IOException, InterruptedException {
      int task = getRuntimeContext().getTaskInfo().getIndexOfThisSubtask();
      Files.createTempFile(Path.of(dir), role + "-" + task + "-", "");
      while (role.equals("consumer") && !new File(dir, "go").exists()) {
        Thread.sleep(20);
      }
    }

    @Override
    public Row map(Row row) {
      return row;
    }
  }
}
