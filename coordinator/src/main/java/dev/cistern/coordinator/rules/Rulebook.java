package dev.cistern.coordinator.rules;

import dev.cistern.core.settings.Setting;
import dev.cistern.core.wire.Address;
import dev.cistern.core.wire.EffectiveSetting;
import dev.cistern.core.wire.EffectiveSetting.Level;
import dev.cistern.core.wire.Registration;
import dev.cistern.core.wire.Rules;
import dev.cistern.core.wire.Scope;
import dev.cistern.core.wire.SettingValue;
import dev.cistern.core.wire.WorkerRule;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** One version of the rules, indexed, over the static settings. Not thread-safe. */
public final class Rulebook {
  private final Rules rules;
  private final Map<String, String> statics;
  private final Map<Scope, List<SettingValue>> settings = new HashMap<>();
  private final Map<Address, WorkerRule> workers = new HashMap<>();
  private final Map<String, List<Long>> keys = new HashMap<>();
  // By the narrowest scope that has settings, so that users without any share an entry.
  private final Map<Scope, Entitlement> entitlements = new HashMap<>();

  public Rulebook(Rules rules, Map<String, String> statics) {
    this.rules = rules;
    this.statics = statics;
    for (SettingValue value : rules.getSettingsList()) {
      settings.computeIfAbsent(value.getScope(), scope -> new ArrayList<>()).add(value);
    }
    rules.getWorkersList().forEach(worker -> workers.put(worker.getAddress(), worker));
    rules.getTenantsList().forEach(tenant -> keys.put(tenant.getName(), tenant.getKeysList()));
  }

  public Rules rules() {
    return rules;
  }

  public WorkerRule worker(Address address) {
    return workers.getOrDefault(address, WorkerRule.getDefaultInstance());
  }

  /** The ids of the tenant's valid secrets. */
  public List<Long> keys(String tenant) {
    return keys.getOrDefault(tenant, List.of());
  }

  public Entitlement entitlement(Registration application) {
    return entitlement(
        Scope.newBuilder()
            .setTenant(application.getTenant())
            .setUser(application.getUser())
            .build());
  }

  public Entitlement entitlement(Scope scope) {
    if (!settings.containsKey(scope) && levelOf(scope) != Level.SYSTEM) {
      return entitlement(wider(scope));
    }
    return entitlements.computeIfAbsent(scope, unused -> new Entitlement(resolve(scope)));
  }

  public static Level levelOf(Scope scope) {
    if (!scope.getUser().isEmpty()) {
      return Level.TENANT_USER;
    }
    return scope.getTenant().isEmpty() ? Level.SYSTEM : Level.TENANT;
  }

  private Map<String, EffectiveSetting> resolve(Scope scope) {
    Level level = levelOf(scope);
    Map<String, EffectiveSetting> effective =
        level == Level.SYSTEM ? belowSystem() : resolve(wider(scope));
    for (SettingValue value : settings.getOrDefault(scope, List.of())) {
      put(effective, value.getKey(), value.getValue(), level);
    }
    return effective;
  }

  private Map<String, EffectiveSetting> belowSystem() {
    Map<String, EffectiveSetting> effective = new LinkedHashMap<>();
    for (Setting<?> setting : DynamicSettings.ALL) {
      put(effective, setting.key(), Objects.requireNonNull(setting.defaultText()), Level.DEFAULT);
    }
    statics.forEach((key, value) -> put(effective, key, value, Level.STATIC));
    return effective;
  }

  private static void put(
      Map<String, EffectiveSetting> into, String key, String value, Level level) {
    into.put(
        key, EffectiveSetting.newBuilder().setKey(key).setValue(value).setLevel(level).build());
  }

  private static Scope wider(Scope scope) {
    return scope.getUser().isEmpty()
        ? Scope.getDefaultInstance()
        : scope.toBuilder().clearUser().build();
  }
}
