package dev.cistern.worker.tenancy;

import dev.cistern.core.model.CisternException;
import dev.cistern.core.model.Ids;
import dev.cistern.core.wire.ApplicationId;
import dev.cistern.core.wire.ErrorCode;
import dev.cistern.core.wire.Holding;
import dev.cistern.core.wire.Standing;
import dev.cistern.worker.log.HeldSegment;
import dev.cistern.worker.log.Slot;
import dev.cistern.worker.log.Slots;
import dev.cistern.worker.runtime.Context;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Whose data this worker holds: who is over a quota, and who weighs on it most. The owner's. */
public final class Tenants {
  private static final Duration WEIGHED_FOR = Duration.ofMillis(100);

  private final Context context;
  private final Slots slots;
  private volatile Map<ApplicationId, Standing> standings = Map.of();
  private @Nullable Weights weights;
  private long weighedAt;

  public Tenants(Context context, Slots slots) {
    this.context = context;
    this.slots = slots;
  }

  public void obey(List<Standing> latest) {
    Map<ApplicationId, Standing> byApplication = new HashMap<>();
    latest.forEach(standing -> byApplication.put(standing.getApplication(), standing));
    standings = byApplication;
  }

  /** Why the application may add nothing, if the leader has said so. Any thread may ask. */
  public Optional<CisternException> refusal(ApplicationId application) {
    Standing standing = standings.get(application);
    return standing == null || standing.getOverQuota().isEmpty()
        ? Optional.empty()
        : Optional.of(new CisternException(ErrorCode.OVER_QUOTA, standing.getOverQuota()));
  }

  public Rank rank(ApplicationId application) {
    return weights().rank(tenantOf(application), application);
  }

  public List<String> heaviest() {
    return weights().heavyTenants();
  }

  public List<Holding> holdings() {
    Map<ApplicationId, Holding.Builder> holdings = new LinkedHashMap<>();
    for (Slot slot : slots.all()) {
      Holding.Builder holding =
          holdings.computeIfAbsent(ownerOf(slot), id -> Holding.newBuilder().setApplication(id));
      holding.setCachedBytes(holding.getCachedBytes() + bytesIn(slot, segment -> true));
      holding.setStoredBytes(holding.getStoredBytes() + slot.storedBytes());
    }
    return holdings.values().stream().map(Holding.Builder::build).toList();
  }

  /** Asked for only under congestion, and then not for each push. */
  private Weights weights() {
    if (weights == null || context.hasPassed(WEIGHED_FOR, weighedAt)) {
      Weights fresh = new Weights();
      for (Slot slot : slots.all()) {
        fresh.add(
            tenantOf(ownerOf(slot)),
            ownerOf(slot),
            bytesIn(slot, segment -> !segment.isOffloaded()));
      }
      weights = fresh;
      weighedAt = context.now();
    }
    return weights;
  }

  /** Until the next heartbeat is answered, a new application is a tenant of its own. */
  private String tenantOf(ApplicationId application) {
    Standing standing = standings.get(application);
    return standing == null ? Ids.text(application) : standing.getTenant();
  }

  private static ApplicationId ownerOf(Slot slot) {
    return slot.id().getShuffle().getApplication();
  }

  private static long bytesIn(Slot slot, Predicate<HeldSegment> counted) {
    return slot.tailBytes()
        + slot.segments().stream().filter(counted).mapToLong(HeldSegment::bytes).sum();
  }
}
