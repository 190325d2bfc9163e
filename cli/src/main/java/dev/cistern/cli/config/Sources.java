package dev.cistern.cli.config;

import dev.cistern.core.settings.Setting;
import dev.cistern.core.settings.SettingException;
import dev.cistern.core.settings.Settings;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;

/** Turns each place where a user can give settings into checked values by key. */
public final class Sources {
  private final List<Setting<?>> known = KnownSettings.all();

  /** The environment variable that overrides a key: {@code CISTERN_S3_SECRET_KEY}, for one. */
  public static String variable(String key) {
    return "CISTERN_" + key.toUpperCase(Locale.ROOT).replaceAll("[.-]", "_");
  }

  Map<String, String> file(Path file) {
    Map<String, String> values = new HashMap<>(ConfigFile.read(file));
    // A section whose lines are all commented out reads as a key without a value.
    Predicate<String> section =
        key -> known.stream().anyMatch(setting -> setting.key().startsWith(key + "."));
    values.entrySet().removeIf(entry -> entry.getValue().isEmpty() && section.test(entry.getKey()));
    return checked(file.toString(), values);
  }

  public Map<String, String> environment(Map<String, String> environment) {
    Map<String, String> values = new HashMap<>();
    for (Setting<?> setting : known) {
      String variable = variable(setting.key());
      String value = environment.getOrDefault(variable, "");
      // Kubernetes sets CISTERN_WORKER_PORT=tcp://... for a service called cistern-worker.
      boolean serviceLink = variable.endsWith("_PORT") && value.startsWith("tcp://");
      if (!value.isBlank() && !serviceLink) {
        values.putAll(checked(variable, Map.of(setting.key(), value)));
      }
    }
    return values;
  }

  public Map<String, String> commandLine(Map<String, String> values) {
    Settings.of(values).check(known);
    return values;
  }

  private Map<String, String> checked(String source, Map<String, String> values) {
    try {
      return commandLine(values);
    } catch (SettingException e) {
      throw new SettingException(source + ": " + e.getMessage(), e);
    }
  }
}
