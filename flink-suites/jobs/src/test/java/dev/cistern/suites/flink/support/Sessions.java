package dev.cistern.suites.flink.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.cistern.it.support.Fixtures;
import dev.cistern.testkit.flink.EmbeddedFlink;
import dev.cistern.testkit.flink.Flink;
import dev.cistern.testkit.flink.FlinkSettings;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/** Two session clusters that differ only in their shuffle: Flink's own, and workers on MinIO. */
public record Sessions(EmbeddedFlink builtIn, EmbeddedFlink cistern) implements AutoCloseable {
  public static final Duration PATIENCE = Duration.ofMinutes(2);

  /** Runs on a cluster, and returns an answer that can be compared. */
  public interface Job<T> {
    T run(Flink flink) throws Exception;
  }

  public static Sessions start(Fixtures fixtures) throws Exception {
    Map<String, String> common = new HashMap<>();
    // So that small inputs already get several consumers, and several subpartitions each.
    common.put("execution.batch.adaptive.auto-parallelism.avg-data-volume-per-task", "400kb");
    common.put("execution.batch.adaptive.auto-parallelism.max-parallelism", "16");
    common.put("taskmanager.memory.network.min", "256m");
    common.put("taskmanager.memory.network.max", "256m");
    common.put("taskmanager.memory.managed.size", "512m");
    Map<String, String> ours = Heard.in(FlinkSettings.of(fixtures.cluster().local()));
    ours.putAll(common);
    return new Sessions(EmbeddedFlink.start(2, 2, common), EmbeddedFlink.start(2, 2, ours));
  }

  /** Checks that both agree, that workers served bytes, and that the job's end freed them. */
  public <T> T agreeOn(Job<T> job) throws Exception {
    T expected = job.run(builtIn);
    long before = Heard.BYTES_READ.get();
    assertThat(job.run(cistern)).isEqualTo(expected);
    await().atMost(PATIENCE).until(() -> Heard.BYTES_READ.get() > before);
    await().atMost(PATIENCE).until(() -> Heard.liveShuffles() == 0);
    return expected;
  }

  @Override
  public void close() {
    try (builtIn) {
      cistern.close();
    }
  }
}
