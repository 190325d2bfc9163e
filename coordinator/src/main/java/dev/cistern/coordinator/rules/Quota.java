package dev.cistern.coordinator.rules;

import dev.cistern.core.settings.Setting;
import java.util.List;

/** The limits of a tenant as a whole, or of each of its users. */
public record Quota(Setting<Long> cachedBytes, Setting<Long> storedBytes, Setting<Long> shuffles) {
  public static final Quota TENANT = of("tenant", "a tenant");
  public static final Quota USER = of("user", "each user of a tenant");

  private static Quota of(String kind, String holder) {
    String prefix = "quota." + kind + ".";
    return new Quota(
        bytes(
            prefix + "cached-bytes",
            "How much " + holder + " may hold in workers' memory and disks."),
        bytes(prefix + "stored-bytes", "How much " + holder + " may hold in the store."),
        Setting.limit(
            Setting.integer(
                prefix + "shuffles",
                1,
                1,
                Integer.MAX_VALUE,
                "How many shuffles " + holder + " may have open.")));
  }

  private static Setting<Long> bytes(String key, String description) {
    return Setting.limit(Setting.size(key, null, "1", "1024p", description));
  }

  List<Setting<?>> settings() {
    return List.of(cachedBytes, storedBytes, shuffles);
  }
}
