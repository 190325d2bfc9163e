package dev.cistern.cli.local;

import dev.cistern.cli.config.ConfigFile;
import dev.cistern.core.settings.Settings;
import java.io.IOException;
import java.util.Map;

/** The lines to append to Flink's {@code conf/config.yaml}. */
final class FlinkYaml {
  private FlinkYaml() {}

  static String format(Settings cluster) throws IOException {
    Map<String, String> settings = EngineSettings.of(cluster, "cistern.");
    settings.put("shuffle-service-factory.class", "dev.cistern.flink.CisternShuffleServiceFactory");
    return "# Append this to Flink's conf/config.yaml, and put cistern-flink.jar into its lib/.\n"
        + ConfigFile.format(settings);
  }
}
