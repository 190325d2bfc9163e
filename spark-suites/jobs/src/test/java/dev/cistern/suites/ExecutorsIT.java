package dev.cistern.suites;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.cistern.it.support.Fixtures;
import dev.cistern.it.support.Spark;
import dev.cistern.suites.support.Service;
import dev.cistern.suites.support.Standalone;
import dev.cistern.suites.support.Sums;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.apache.spark.SparkContext;
import org.apache.spark.SparkEnv;
import org.apache.spark.SparkExecutorInfo;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.scheduler.cluster.CoarseGrainedSchedulerBackend;
import org.apache.spark.util.TaskCompletionListener;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Executor processes come and go, and no finished map task runs again. */
@ExtendWith(Service.Resolver.class)
final class ExecutorsIT {
  private static final Map<String, String> DYNAMIC =
      Map.of(
          "spark.dynamicAllocation.enabled", "true",
          "spark.dynamicAllocation.maxExecutors", "1",
          "spark.dynamicAllocation.executorIdleTimeout", "1s");

  private final Sums sums = new Sums(0, 8);
  private final Service service;
  private final Standalone standalone;
  private Spark spark;

  ExecutorsIT(Service service) throws Exception {
    this.service = service;
    standalone = new Standalone();
  }

  @AfterEach
  void stop() {
    try (standalone;
        Spark first = spark) {
      // Closes both.
    }
  }

  @Test
  void anIdleExecutorIsReleased() throws Exception {
    start(DYNAMIC);

    readAfterTheWriterIsReleased();
  }

  @Test
  @Tag("long")
  void withFallbackOnlyOutputOnItsDiskKeepsAnExecutor() throws Exception {
    Path store = Fixtures.newFolder("store").resolve("shuffles");
    Map<String, String> properties = new HashMap<>(DYNAMIC);
    properties.putAll(FallbackIT.direct(store));
    spark = Spark.local(standalone.properties(properties));

    readAfterTheWriterIsReleased();

    Files.move(store, store.resolveSibling("gone"));
    Files.createFile(store);
    JavaPairRDD<Long, Long> fellBack = sums.shuffled(spark);
    assertThat(Sums.of(fellBack)).isEqualTo(sums.expected());
    await().during(Duration.ofSeconds(5)).until(() -> hosts().size() == 1);
    assertThat(Sums.of(fellBack)).isEqualTo(sums.expected());
    assertThat(spark.runs().maps()).hasSize(2 * sums.maps());
  }

  @Test
  @Tag("long")
  void aSpeculatedMapCountsOnce() throws Exception {
    startOnBothHosts(Map.of("spark.speculation", "true", "spark.speculation.quantile", "0.5"));
    JavaRDD<Long> straggling =
        sums.numbers(spark)
            .mapPartitions(
                numbers -> {
                  TaskContext task = TaskContext.get();
                  if (task.partitionId() == 7 && task.attemptNumber() == 0) {
                    // The loser still writes everything, as one does that ends just too late.
                    task.addTaskCompletionListener((TaskCompletionListener) ExecutorsIT::awaitKill);
                  }
                  return numbers;
                });

    assertThat(Sums.of(Sums.shuffled(straggling))).isEqualTo(sums.expected());
    eventually(() -> Collections.frequency(spark.runs().maps(), 7) == 2);
    spark.assertCisternCarriedTheShuffles();
  }

  @Test
  @Tag("long")
  void aHostIsLostInTheMapStage() throws Exception {
    startOnBothHosts(Map.of());

    removeAHostInTheMapStage(() -> standalone.lose(Standalone.HOSTS.get(1)));
  }

  @Test
  @Tag("long")
  void aHostIsDecommissionedInTheMapStage() throws Exception {
    startOnBothHosts(
        Map.of(
            "spark.decommission.enabled", "true",
            "spark.storage.decommission.enabled", "true",
            "spark.storage.decommission.shuffleBlocks.enabled", "true"));
    var backend = (CoarseGrainedSchedulerBackend) context().schedulerBackend();

    removeAHostInTheMapStage(() -> backend.decommissionExecutorsOnHost(Standalone.HOSTS.get(1)));
  }

  private void readAfterTheWriterIsReleased() throws Exception {
    JavaPairRDD<Long, Long> shuffled = sums.shuffled(spark);
    assertThat(Sums.of(shuffled)).isEqualTo(sums.expected());

    eventually(() -> hosts().isEmpty());

    assertThat(Sums.of(shuffled)).isEqualTo(sums.expected());
    assertThat(spark.runs().maps()).hasSize(sums.maps());
    spark.assertUndisturbed();
  }

  /** One map waits on the host that stays, while the other host runs the rest and goes. */
  private void removeAHostInTheMapStage(Runnable removal) throws Exception {
    File release = Fixtures.newFolder("signal").resolve("release").toFile();
    String staying = Standalone.HOSTS.get(0);
    JavaRDD<Long> held =
        sums.numbers(spark)
            .mapPartitions(
                numbers -> {
                  if (SparkEnv.get().blockManager().blockManagerId().host().equals(staying)) {
                    eventually(release::exists);
                  }
                  return numbers;
                });
    var answer = CompletableFuture.supplyAsync(() -> Sums.of(Sums.shuffled(held)));
    eventually(() -> spark.runs().maps().size() == sums.maps() - 1);

    removal.run();
    eventually(() -> hosts().equals(List.of(staying)));
    Files.createFile(release.toPath());

    assertThat(answer.get()).isEqualTo(sums.expected());
    assertThat(spark.runs().maps()).hasSize(sums.maps());
    spark.assertUndisturbed();
  }

  private void start(Map<String, String> properties) throws Exception {
    spark = service.spark(standalone.properties(properties));
  }

  private void startOnBothHosts(Map<String, String> properties) throws Exception {
    start(properties);
    eventually(() -> hosts().containsAll(Standalone.HOSTS));
  }

  private SparkContext context() {
    return spark.sql().sparkContext();
  }

  /** The host of each executor. */
  private List<String> hosts() {
    int driver = SparkEnv.get().blockManager().blockManagerId().port();
    return Arrays.stream(context().statusTracker().getExecutorInfos())
        .filter(executor -> executor.port() != driver)
        .map(SparkExecutorInfo::host)
        .toList();
  }

  private static void awaitKill(TaskContext task) {
    while (!task.isInterrupted()) {
      LockSupport.parkNanos(Duration.ofMillis(20).toNanos());
    }
  }

  private static void eventually(Callable<Boolean> condition) {
    await().atMost(Duration.ofMinutes(4)).until(condition);
  }
}
