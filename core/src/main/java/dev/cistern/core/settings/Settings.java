package dev.cistern.core.settings;

import static java.util.Comparator.comparingInt;

import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** The values that a user gave, by key. Immutable. A blank value counts as not given. */
public final class Settings {
  private final String prefix;
  private final Map<String, String> values = new TreeMap<>();

  /**
   * Holds values under their plain keys.
   *
   * @param prefix what the user writes before each key, such as {@code spark.cistern.}
   */
  public Settings(String prefix, Map<String, String> values) {
    this.prefix = prefix;
    values.forEach((key, value) -> this.values.put(key, value.strip()));
  }

  public static Settings of(Map<String, String> values) {
    return new Settings("", values);
  }

  /** Picks the keys that start with the prefix out of an engine's configuration. */
  public static Settings under(String prefix, Map<String, String> configuration) {
    Map<String, String> values = new HashMap<>();
    configuration.forEach(
        (key, value) -> {
          if (key.startsWith(prefix)) {
            values.put(key.substring(prefix.length()), value);
          }
        });
    return new Settings(prefix, values);
  }

  /** The given value or the default; fails if there is neither. */
  public <T> T get(Setting<T> setting) {
    return find(setting)
        .orElseThrow(
            () -> new SettingException(nameOf(setting) + " is not set. " + setting.description()));
  }

  /** A secret written {@code file:PATH} or {@code env:NAME} is read from there now. */
  public <T> Optional<T> find(Setting<T> setting) {
    String given = values.getOrDefault(setting.key(), "");
    String text = given.isEmpty() ? setting.defaultText() : given;
    try {
      Optional<String> found = Optional.ofNullable(text);
      return (setting.secret() ? found.map(Secrets::resolve) : found).map(setting.parser());
    } catch (IllegalArgumentException e) {
      String shown = setting.secret() ? "" : " '" + text + "'";
      throw new SettingException(
          "Invalid value" + shown + " for " + nameOf(setting) + ": " + e.getMessage() + ".");
    }
  }

  /** The key as the user writes it, for messages. */
  public String nameOf(Setting<?> setting) {
    return prefix + setting.key();
  }

  /** Fails on the first key that is not known, or whose value is invalid. */
  public void check(Collection<Setting<?>> known) {
    List<String> keys = known.stream().map(Setting::key).toList();
    for (String key : values.keySet()) {
      if (!keys.contains(key)) {
        throw new SettingException("Unknown setting " + prefix + key + "." + nearest(key, keys));
      }
    }
    // A secret's file may exist only on the machine that needs it.
    known.stream().filter(setting -> !setting.secret()).forEach(this::find);
  }

  /** These settings, with the given values filling in for keys that are missing. */
  public Settings orElse(Map<String, String> defaults) {
    Map<String, String> merged = new HashMap<>(defaults);
    values.forEach(
        (key, value) ->
            merged.merge(key, value, (fallback, given) -> given.isEmpty() ? fallback : given));
    return new Settings(prefix, merged);
  }

  /** The given values by plain key, secrets included. */
  public Map<String, String> asMap() {
    return Map.copyOf(values);
  }

  private String nearest(String key, List<String> keys) {
    LevenshteinDistance distance = LevenshteinDistance.getDefaultInstance();
    return keys.stream()
        .min(comparingInt(candidate -> distance.apply(key, candidate)))
        .map(candidate -> " Did you mean " + prefix + candidate + "?")
        .orElse("");
  }
}
