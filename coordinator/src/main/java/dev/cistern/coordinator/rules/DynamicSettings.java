package dev.cistern.coordinator.rules;

import dev.cistern.core.settings.Setting;
import dev.cistern.core.settings.SettingException;
import dev.cistern.core.settings.Settings;
import dev.cistern.core.tenancy.TagQuery;
import dev.cistern.core.wire.SettingValue;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The keys that can be changed at run time. The static file gives their lowest level. */
public final class DynamicSettings {
  public static final Setting<TagQuery> TAGS =
      Setting.text(
              "placement.tags",
              "*",
              "Tags or TagsQL that a worker must match to get a slot; * for any.")
          .map(text -> TagQuery.parse(text.equals("*") ? "" : text));

  public static final Setting<Strategy> STRATEGY =
      Setting.text(
              "placement.strategy",
              "load-aware",
              "How workers are chosen: load-aware or round-robin.")
          .map(DynamicSettings::strategy);

  public static final List<Setting<?>> ALL =
      Stream.of(List.<Setting<?>>of(TAGS, STRATEGY), Quota.TENANT.settings(), Quota.USER.settings())
          .flatMap(List::stream)
          .toList();

  private DynamicSettings() {}

  /** Those of the values that belong to dynamic keys. */
  public static Map<String, String> among(Settings settings) {
    Map<String, String> values = new HashMap<>(settings.asMap());
    values.keySet().retainAll(ALL.stream().map(Setting::key).toList());
    values.values().removeIf(String::isEmpty);
    ALL.forEach(settings::find);
    return Map.copyOf(values);
  }

  /** Throws unless the value may be set, or unset, in its scope. */
  static void check(SettingValue value) {
    String key = value.getKey();
    if (key.length() > TagQuery.MAX_LENGTH || value.getValue().length() > TagQuery.MAX_LENGTH) {
      throw new SettingException(
          "A key or a value is longer than " + TagQuery.MAX_LENGTH + " characters.");
    }
    try {
      Settings.of(Map.of(key, value.getValue())).check(ALL);
    } catch (SettingException e) {
      boolean dynamic = ALL.stream().anyMatch(setting -> setting.key().equals(key));
      throw dynamic
          ? e
          : new SettingException(
              e.getMessage() + " Only placement.* and quota.* can change at run time.", e);
    }
    if (!value.getScope().getUser().isEmpty()
        && Quota.TENANT.settings().stream().anyMatch(setting -> setting.key().equals(key))) {
      throw new SettingException(key + " limits a whole tenant, so it cannot be set for one user.");
    }
  }

  private static Strategy strategy(String text) {
    return switch (text) {
      case "load-aware" -> Strategy.LOAD_AWARE;
      case "round-robin" -> Strategy.ROUND_ROBIN;
      default -> throw new IllegalArgumentException("expected load-aware or round-robin");
    };
  }
}
