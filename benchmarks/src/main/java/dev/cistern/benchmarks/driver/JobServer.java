package dev.cistern.benchmarks.driver;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static scala.collection.JavaConverters.mapAsJavaMap;
import static scala.collection.JavaConverters.seqAsJavaList;

import dev.cistern.benchmarks.driver.Messages.Message;
import dev.cistern.benchmarks.driver.Messages.Outcome;
import dev.cistern.benchmarks.driver.Messages.Run;
import dev.cistern.benchmarks.driver.Messages.Signal;
import dev.cistern.benchmarks.driver.Messages.Start;
import dev.cistern.benchmarks.workloads.Job;
import dev.cistern.benchmarks.workloads.Workload;
import dev.cistern.benchmarks.workloads.Workloads;
import dev.cistern.testkit.spark.Checksum;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.List;
import java.util.Optional;
import org.apache.spark.MapOutputTrackerMaster;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import org.apache.spark.SparkEnv;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.storage.ShuffleDataBlockId;
import org.slf4j.LoggerFactory;

/** The main class of a Spark JVM: runs the jobs that it is asked for until its input ends. */
public final class JobServer {
  private final Messages harness;
  private final SparkSession spark;
  private final SparkContext context;

  private JobServer(Messages harness, Start start) {
    SparkConf settings = new SparkConf();
    start.settings().forEach(settings::set);
    this.harness = harness;
    this.spark = SparkSession.builder().config(settings).getOrCreate();
    this.context = spark.sparkContext();
  }

  public static void main(String[] args) {
    Messages harness =
        new Messages(new BufferedReader(new InputStreamReader(System.in, UTF_8)), System.out);
    System.setOut(System.err);
    // Spark's threads would keep the JVM, and so the harness, waiting after a failure.
    try {
      new JobServer(harness, (Start) harness.receive().orElseThrow()).serve();
      System.exit(0);
    } catch (Throwable failure) {
      LoggerFactory.getLogger(JobServer.class).error("The job failed", failure);
      System.exit(1);
    }
  }

  private void serve() throws Exception {
    harness.send(Signal.DONE);
    for (Optional<Message> next = harness.receive(); next.isPresent(); next = harness.receive()) {
      harness.send(next.get() instanceof Run run ? run(run) : release());
    }
  }

  private Outcome run(Run run) throws Exception {
    Workload workload = Workloads.named(run.workload()).get(0);
    Workload.Body body = run.floor() ? requireNonNull(workload.floor()) : workload.body();
    SparkSession session = spark.newSession();
    SparkSession.setActiveSession(session);
    // A session builds its analyzer and planner on first use, which is no part of a job.
    session.range(1).queryExecution().executedPlan();
    StageTotals totals = new StageTotals();
    context.addSparkListener(totals);

    Job job = new Job(session, run.sizes(), run.pause() ? this::pause : null);
    Checksum answer = body.run(job);
    double seconds = job.seconds();

    SparkEnv env = context.env();
    boolean localFiles =
        seqAsJavaList(env.blockManager().diskBlockManager().getAllBlocks()).stream()
            .anyMatch(ShuffleDataBlockId.class::isInstance);
    context.listenerBus().waitUntilEmpty(60_000);
    context.removeSparkListener(totals);
    return new Outcome(
        answer,
        seconds,
        totals.readSeconds(),
        totals.bytesWritten(),
        totals.failedTasks(),
        env.shuffleManager().getClass().getName(),
        localFiles);
  }

  private Message pause() throws IOException {
    harness.send(Signal.PAUSED);
    return harness.receive().orElseThrow();
  }

  private Signal release() {
    MapOutputTrackerMaster tracker = (MapOutputTrackerMaster) context.env().mapOutputTracker();
    for (Object shuffle : List.copyOf(mapAsJavaMap(tracker.shuffleStatuses()).keySet())) {
      context.cleaner().get().doCleanupShuffle((Integer) shuffle, true);
    }
    // Spark frees broadcasts only after a collection, and no run should pay for another's garbage.
    System.gc();
    return Signal.DONE;
  }
}
