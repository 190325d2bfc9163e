package dev.cistern.testkit.flink;

import dev.cistern.testkit.spark.LocalCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashMap;
import java.util.Map;
import org.apache.flink.configuration.GlobalConfiguration;

/** Flink settings that send blocking exchanges to Cistern. */
public final class FlinkSettings {
  private FlinkSettings() {}

  /** What the cluster wrote to {@code flink.yaml}, read by Flink's own parser. */
  public static Map<String, String> of(LocalCluster cluster) throws IOException {
    Path conf = Files.createDirectories(cluster.dir().resolve("flink-conf"));
    Files.copy(
        cluster.dir().resolve("flink.yaml"),
        conf.resolve("config.yaml"),
        StandardCopyOption.REPLACE_EXISTING);
    return new HashMap<>(GlobalConfiguration.loadConfiguration(conf.toString()).toMap());
  }

  /** From Cistern's plain keys, such as {@code store}. */
  public static Map<String, String> of(Map<String, String> plain) {
    Map<String, String> settings = new HashMap<>(Map.of(Flink.FACTORY_KEY, Flink.CISTERN_FACTORY));
    plain.forEach((key, value) -> settings.put("cistern." + key, value));
    return settings;
  }
}
