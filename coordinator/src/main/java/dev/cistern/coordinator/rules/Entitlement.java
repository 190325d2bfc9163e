package dev.cistern.coordinator.rules;

import dev.cistern.core.settings.Setting;
import dev.cistern.core.settings.Settings;
import dev.cistern.core.tenancy.TagQuery;
import dev.cistern.core.wire.EffectiveSetting;
import dev.cistern.core.wire.EffectiveSettings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The dynamic settings as they apply to one user of one tenant, each parsed once. */
public final class Entitlement {
  private final Map<String, EffectiveSetting> effective;
  private final Map<String, Long> limits = new HashMap<>();
  private final TagQuery tags;
  private final Strategy strategy;

  Entitlement(Map<String, EffectiveSetting> effective) {
    this.effective = effective;
    Map<String, String> values = new HashMap<>();
    effective.forEach((key, setting) -> values.put(key, setting.getValue()));
    Settings settings = Settings.of(values);
    tags = settings.get(DynamicSettings.TAGS);
    strategy = settings.get(DynamicSettings.STRATEGY);
    for (Quota quota : List.of(Quota.TENANT, Quota.USER)) {
      for (Setting<Long> limit :
          List.of(quota.cachedBytes(), quota.storedBytes(), quota.shuffles())) {
        limits.put(limit.key(), settings.get(limit));
      }
    }
  }

  public TagQuery tags() {
    return tags;
  }

  public Strategy strategy() {
    return strategy;
  }

  /** {@link Long#MAX_VALUE} if there is none. */
  public long limit(Setting<Long> limit) {
    return Objects.requireNonNull(limits.get(limit.key()));
  }

  /** Such as {@code quota.user.shuffles = 5 (TENANT)}, for messages. */
  public String cite(Setting<?> setting) {
    EffectiveSetting found = Objects.requireNonNull(effective.get(setting.key()));
    return "%s = %s (%s)".formatted(found.getKey(), found.getValue(), found.getLevel());
  }

  public EffectiveSettings listed() {
    return EffectiveSettings.newBuilder().addAllSettings(effective.values()).build();
  }
}
