package dev.cistern.it.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeoutException;
import org.apache.spark.MapOutputTrackerMaster;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.SparkSession;
import scala.collection.JavaConverters;

/** A Spark application whose driver is this JVM. Only one can run at a time. */
public final class Spark implements AutoCloseable {
  /** Turns on Spark's cleaner, which {@link Shuffle#release} needs. */
  public static final Map<String, String> WITH_CLEANER =
      Map.of("spark.cleaner.referenceTracking", "true");

  /** Lets a local task fail once. */
  public static final Map<String, String> WITH_RETRIES = Map.of("spark.master", "local[2,2]");

  private static final int EXECUTORS = 2;
  private static final Map<String, String> DEFAULTS =
      Map.of(
          "spark.app.name", "test",
          "spark.ui.enabled", "false",
          "spark.driver.host", "127.0.0.1",
          "spark.sql.adaptive.enabled", "false",
          "spark.sql.shuffle.partitions", "6",
          "spark.sql.autoBroadcastJoinThreshold", "-1",
          // No garbage collection releases a shuffle before a test has looked at it.
          "spark.cleaner.referenceTracking", "false");

  private final Path scratch = Fixtures.newFolder("spark");
  private final TaskRuns runs = new TaskRuns();
  private final SparkSession session;

  private Spark(String master, Map<String, String> properties) throws IOException {
    SparkConf conf =
        new SparkConf(false).setMaster(master).set("spark.local.dir", scratch.toString());
    DEFAULTS.forEach(conf::set);
    properties.forEach(conf::set);
    conf.set("spark.sql.warehouse.dir", scratch.resolve("warehouse").toString());
    SparkContext context = new SparkContext(conf);
    context.addSparkListener(runs);
    session = SparkSession.builder().getOrCreate();
  }

  /** Runs tasks in this JVM, and by default never retries one that fails. */
  public static Spark local(Map<String, String> properties) throws IOException {
    return new Spark("local[2]", properties);
  }

  /** Runs tasks in two other JVMs, which have this one's class path. */
  public static Spark withExecutors(Map<String, String> properties) throws IOException {
    Map<String, String> all = new HashMap<>(properties);
    all.put("spark.executor.extraClassPath", System.getProperty("java.class.path"));
    all.put(
        "spark.executor.extraJavaOptions",
        "-XX:+UseSerialGC -XX:ReservedCodeCacheSize=256m -XX:TieredStopAtLevel="
            + Integer.getInteger("jit.level", 1));
    all.put("spark.scheduler.minRegisteredResourcesRatio", "1");
    all.put("spark.cores.max", Integer.toString(EXECUTORS));
    // Spark's launcher wants a home with a jars folder, and takes another than SPARK_HOME only so.
    Path home = Fixtures.newFolder("executors");
    Files.createDirectory(home.resolve("jars"));
    System.setProperty("spark.test.home", home.toString());
    System.setProperty("spark.testing", "true");
    try {
      return new Spark("local-cluster[" + EXECUTORS + ",1,1024]", all);
    } finally {
      System.clearProperty("spark.testing");
    }
  }

  public SparkSession sql() {
    return session;
  }

  public JavaSparkContext rdds() {
    return JavaSparkContext.fromSparkContext(session.sparkContext());
  }

  public TaskRuns runs() throws TimeoutException {
    session.sparkContext().listenerBus().waitUntilEmpty();
    return runs;
  }

  /**
   * Checks that there was a shuffle, that Cistern holds every map output, and Spark's disk none.
   */
  public void assertCisternCarriedTheShuffles() {
    var tracker = (MapOutputTrackerMaster) session.sparkContext().env().mapOutputTracker();
    assertThat(JavaConverters.asJavaCollection(tracker.shuffleStatuses().values()))
        .flatMap(
            shuffle ->
                Arrays.stream(shuffle.mapStatuses())
                    .filter(Objects::nonNull)
                    .map(map -> map.location().host())
                    .toList())
        .containsOnly("cistern.invalid");
    assertThat(Folders.contents(scratch)).noneMatch(file -> file.getName().startsWith("shuffle_"));
  }

  /** Checks that Cistern carried the shuffles with no failed task, and so no map was run again. */
  public void assertUndisturbed() throws TimeoutException {
    assertCisternCarriedTheShuffles();
    assertThat(runs().failures()).isEmpty();
  }

  /** SIGKILLs every executor, and waits until the scheduler knows. Spark then starts new ones. */
  public void killExecutors() {
    Set<Long> pids = new HashSet<>();
    await()
        .pollInSameThread()
        .atMost(Duration.ofMinutes(2))
        .until(
            () -> {
              pids.addAll(
                  rdds()
                      .parallelize(Collections.nCopies(8, 0), 8)
                      .map(unused -> ProcessHandle.current().pid())
                      .collect());
              return pids.size() == EXECUTORS;
            });
    ProcessHandle.current()
        .children()
        .filter(child -> pids.contains(child.pid()))
        .forEach(ProcessHandle::destroyForcibly);
    await().atMost(Duration.ofMinutes(2)).until(() -> runs.lostExecutors() == EXECUTORS);
  }

  @Override
  public void close() {
    session.stop();
  }
}
