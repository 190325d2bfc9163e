package dev.cistern.cli.local;

import static java.util.stream.Collectors.joining;

import dev.cistern.core.settings.Settings;
import java.io.File;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The file for {@code spark-submit --properties-file}. */
final class SparkProperties {
  private SparkProperties() {}

  static String format(Settings cluster, List<Path> jars) {
    String classPath = jars.stream().map(Path::toString).collect(joining(File.pathSeparator));
    Map<String, String> properties = new LinkedHashMap<>();
    properties.put("spark.shuffle.manager", "dev.cistern.spark.CisternShuffleManager");
    properties.put("spark.driver.extraClassPath", classPath);
    properties.put("spark.executor.extraClassPath", classPath);
    properties.putAll(EngineSettings.of(cluster, "spark.cistern."));
    return properties.entrySet().stream()
        .map(property -> property.getKey() + "=" + escape(property.getValue()) + "\n")
        .collect(joining());
  }

  /** Properties.store would also escape each colon, and so spoil the values for copying. */
  private static String escape(String value) {
    return value.replace("\\", "\\\\").replace("\n", "\\n").replace("\r", "\\r");
  }
}
