package dev.cistern.testkit.flink;

import java.util.Map;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.util.EnvironmentInformation;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** A Flink session cluster. */
public interface Flink extends AutoCloseable {
  String FACTORY_KEY = "shuffle-service-factory.class";
  String CISTERN_FACTORY = "dev.cistern.flink.CisternShuffleServiceFactory";

  static boolean isVersion1() {
    return EnvironmentInformation.getVersion().startsWith("1.");
  }

  /** Where a job is put together, to be run on this cluster. */
  StreamExecutionEnvironment environment(Configuration job);

  /** For a batch job that fails at its first error, unless the settings say otherwise. */
  default StreamExecutionEnvironment job(Map<String, String> settings) {
    Configuration job = new Configuration();
    job.setString("execution.runtime-mode", "BATCH");
    job.setString("restart-strategy.type", "none");
    settings.forEach(job::setString);
    return environment(job);
  }

  @Override
  void close();
}
