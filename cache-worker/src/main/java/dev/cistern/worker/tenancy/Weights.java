package dev.cistern.worker.tenancy;

import dev.cistern.core.wire.ApplicationId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The bytes of each writer that a worker cannot evict, at one moment. */
final class Weights {
  private final Map<ApplicationId, Long> byApplication = new HashMap<>();
  private final Map<String, Long> byTenant = new TreeMap<>();
  private final Map<String, Long> heaviestInTenant = new HashMap<>();
  private long heaviestTenant;

  void add(String tenant, ApplicationId application, long bytes) {
    heaviestInTenant.merge(tenant, byApplication.merge(application, bytes, Long::sum), Math::max);
    heaviestTenant = Math.max(heaviestTenant, byTenant.merge(tenant, bytes, Long::sum));
  }

  Rank rank(String tenant, ApplicationId application) {
    if (isLight(byTenant.getOrDefault(tenant, 0L), heaviestTenant)) {
      return Rank.LIGHT_TENANT;
    }
    return isLight(
            byApplication.getOrDefault(application, 0L), heaviestInTenant.getOrDefault(tenant, 0L))
        ? Rank.LIGHT_APPLICATION
        : Rank.HEAVY;
  }

  List<String> heavyTenants() {
    return byTenant.entrySet().stream()
        .filter(tenant -> !isLight(tenant.getValue(), heaviestTenant))
        .map(Map.Entry::getKey)
        .toList();
  }

  private static boolean isLight(long bytes, long heaviest) {
    return bytes < heaviest / 2;
  }
}
