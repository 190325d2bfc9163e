package dev.cistern.testkit.flink;

import java.util.List;
import java.util.Map;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.util.TestStreamEnvironment;

/** A JobManager and its TaskManagers in this JVM. */
public record EmbeddedFlink(MiniCluster cluster) implements Flink {
  public static EmbeddedFlink start(int taskManagers, int slots, Map<String, String> settings)
      throws Exception {
    Configuration configuration = Configuration.fromMap(Loopback.SETTINGS);
    settings.forEach(configuration::setString);
    MiniCluster cluster =
        new MiniCluster(
            new MiniClusterConfiguration.Builder()
                .setConfiguration(configuration)
                .setNumTaskManagers(taskManagers)
                .setNumSlotsPerTaskManager(slots)
                .build());
    cluster.start();
    return new EmbeddedFlink(cluster);
  }

  @Override
  public StreamExecutionEnvironment environment(Configuration job) {
    // -1 leaves the choice to the adaptive scheduler.
    int parallelism = job.getOptional(CoreOptions.DEFAULT_PARALLELISM).orElse(-1);
    return new TestStreamEnvironment(cluster, job, parallelism, List.of(), List.of());
  }

  @Override
  public void close() {
    cluster.closeAsync().join();
  }
}
