package dev.cistern.benchmarks.workloads;

import dev.cistern.testkit.spark.Checksum;
import org.jspecify.annotations.Nullable;

/**
 * A job to time.
 *
 * @param floor makes and consumes the same rows in as many tasks with no shuffle, where it can be
 */
public record Workload(String name, Group group, Body body, @Nullable Body floor) {
  public enum Group {
    CORE,
    PATHS,
    TPCH
  }

  /** Runs in the Spark JVM. */
  public interface Body {
    Checksum run(Job job) throws Exception;
  }
}
