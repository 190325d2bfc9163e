package dev.cistern.cli.config;

import java.util.HashMap;
import java.util.Map;
import picocli.CommandLine.Option;

/** The {@code --set} option. */
public final class Overrides {
  @Option(
      names = "--set",
      paramLabel = "KEY=VALUE",
      description = "Gives a setting, over any other source. Can be repeated.")
  Map<String, String> given = new HashMap<>();

  public Map<String, String> read() {
    return new Sources().commandLine(given);
  }
}
