package dev.cistern.cli.config;

import dev.cistern.core.settings.Settings;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of a command that reads a configuration file. */
public final class ConfigOptions {
  @Option(
      names = "--config",
      paramLabel = "FILE",
      description = "The configuration file. Default: Cistern's conf/cistern.yaml.")
  @Nullable Path file;

  @Mixin Overrides overrides = new Overrides();

  /** The command line wins over the environment, and that over the file. */
  public Settings read() {
    Sources sources = new Sources();
    Settings settings = Settings.of(overrides.read()).orElse(sources.environment(System.getenv()));
    Path chosen = file == null ? Installation.current().defaultConfig() : file;
    return file == null && Files.notExists(chosen)
        ? settings
        : settings.orElse(sources.file(chosen));
  }
}
