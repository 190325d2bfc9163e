package dev.cistern.benchmarks.systems;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A shuffle system that is ready for Spark. The defaults describe one with no servers. */
public interface Shuffle extends AutoCloseable {
  /** The Spark setting that names the shuffle manager's class. */
  String MANAGER = "spark.shuffle.manager";

  /** What Spark needs in order to use this system, {@link #MANAGER} included. */
  Map<String, String> sparkSettings();

  default List<String> jars() {
    return List.of();
  }

  default List<ProcessHandle> workers() {
    return List.of();
  }

  default List<ProcessHandle> coordinators() {
    return List.of();
  }

  /** The local folders that hold shuffle data until it is released. */
  default List<Path> dataDirs() {
    return List.of();
  }

  /** Replaces the workers with new ones that have nothing in memory or on disk. */
  default void wipeWorkers() throws IOException {
    throw new UnsupportedOperationException("This system cannot lose its workers");
  }

  @Override
  default void close() {}
}
