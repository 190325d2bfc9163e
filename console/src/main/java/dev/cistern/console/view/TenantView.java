package dev.cistern.console.view;

import dev.cistern.core.wire.TenantStatus;

/** One tenant, and what it uses. */
public record TenantView(
    String name, int applications, long openShuffles, long cachedBytes, long storedBytes) {
  public static TenantView of(TenantStatus status) {
    return new TenantView(
        status.getName(),
        status.getApplications(),
        status.getUsage().getOpenShuffles(),
        status.getUsage().getCachedBytes(),
        status.getUsage().getStoredBytes());
  }
}
