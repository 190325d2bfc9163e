package dev.cistern.coordinator.leader;

import dev.cistern.coordinator.rules.Entitlement;
import dev.cistern.coordinator.rules.Quota;
import dev.cistern.coordinator.rules.Rulebook;
import dev.cistern.core.model.CisternException;
import dev.cistern.core.settings.Setting;
import dev.cistern.core.wire.Address;
import dev.cistern.core.wire.AllocateRequest;
import dev.cistern.core.wire.ApplicationId;
import dev.cistern.core.wire.ApplicationStatus;
import dev.cistern.core.wire.ErrorCode;
import dev.cistern.core.wire.Holding;
import dev.cistern.core.wire.Registration;
import dev.cistern.core.wire.Scope;
import dev.cistern.core.wire.Standing;
import dev.cistern.core.wire.TenantKeys;
import dev.cistern.core.wire.TenantStatus;
import dev.cistern.core.wire.Usage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** What each application, user and tenant uses: bytes by workers' reports, shuffles by drivers'. */
final class Accounts {
  private final Map<ApplicationId, Account> accounts = new LinkedHashMap<>();
  private final Map<Scope, Tally> tallies = new HashMap<>();
  private final Map<Address, List<Charge>> chargesByWorker = new HashMap<>();

  private record Account(Registration owner, Tally own, Tally user, Tally tenant) {
    void add(long cached, long stored, long shuffles) {
      // Workers go on reporting an application for a moment after its end.
      if (own.applications > 0) {
        own.add(cached, stored, shuffles);
        user.add(cached, stored, shuffles);
        tenant.add(cached, stored, shuffles);
      }
    }
  }

  private record Charge(Account account, long cached, long stored) {}

  private static final class Tally {
    int applications;
    long cached;
    long stored;
    long shuffles;

    void add(long moreCached, long moreStored, long moreShuffles) {
      cached += moreCached;
      stored += moreStored;
      shuffles += moreShuffles;
    }

    Usage usage() {
      return Accounts.usage(cached, stored, shuffles);
    }
  }

  void open(Registration owner) {
    Tally own = new Tally();
    own.applications = 1;
    Tally user = join(scope(owner.getTenant(), owner.getUser()));
    accounts.put(
        owner.getApplication(), new Account(owner, own, user, join(scope(owner.getTenant(), ""))));
  }

  void close(ApplicationId id) {
    Account account = Objects.requireNonNull(accounts.remove(id));
    Tally own = account.own();
    account.add(-own.cached, -own.stored, -own.shuffles);
    own.applications = 0;
    leave(scope(account.owner().getTenant(), account.owner().getUser()));
    leave(scope(account.owner().getTenant(), ""));
  }

  /** Replaces what the worker reported before. */
  void hear(Address worker, List<Holding> holdings) {
    List<Charge> charges = new ArrayList<>();
    for (Holding holding : holdings) {
      Account account = accounts.get(holding.getApplication());
      if (account != null) {
        account.add(holding.getCachedBytes(), holding.getStoredBytes(), 0);
        charges.add(new Charge(account, holding.getCachedBytes(), holding.getStoredBytes()));
      }
    }
    List<Charge> earlier =
        charges.isEmpty() ? chargesByWorker.remove(worker) : chargesByWorker.put(worker, charges);
    if (earlier != null) {
      earlier.forEach(charge -> charge.account().add(-charge.cached(), -charge.stored(), 0));
    }
  }

  void countShuffles(ApplicationId id, int open) {
    Account account = accounts.get(id);
    if (account != null) {
      account.add(0, 0, Integer.toUnsignedLong(open) - account.own().shuffles);
    }
  }

  /** Fails with {@code OVER_QUOTA} unless the running application may have the slots. */
  void admit(AllocateRequest request, Rulebook rules) {
    Account account = Objects.requireNonNull(accounts.get(request.getApplication()));
    long open = Integer.toUnsignedLong(request.getOpenShuffles());
    Optional<String> excess = excessOfBytes(account, rules);
    if (open > 0) {
      countShuffles(request.getApplication(), request.getOpenShuffles());
      excess =
          excess.or(
              () ->
                  excess(
                      account, rules, Quota::shuffles, tally -> tally.shuffles, "shuffles open"));
    }
    if (excess.isPresent()) {
      account.add(0, 0, open > 0 ? -1 : 0);
      throw new CisternException(ErrorCode.OVER_QUOTA, excess.get());
    }
  }

  List<Standing> standings(List<ApplicationId> ids, Rulebook rules) {
    return ids.stream()
        .map(accounts::get)
        .filter(Objects::nonNull)
        .map(
            account ->
                Standing.newBuilder()
                    .setApplication(account.owner().getApplication())
                    .setTenant(account.owner().getTenant())
                    .setOverQuota(excessOfBytes(account, rules).orElse(""))
                    .build())
        .toList();
  }

  List<ApplicationStatus> applications() {
    return accounts.values().stream()
        .map(
            account ->
                ApplicationStatus.newBuilder()
                    .setRegistration(account.owner())
                    .setUsage(account.own().usage())
                    .build())
        .toList();
  }

  List<TenantStatus> tenants(Rulebook rules) {
    return Stream.concat(
            rules.rules().getTenantsList().stream().map(TenantKeys::getName),
            tallies.keySet().stream().map(Scope::getTenant))
        .distinct()
        .sorted()
        .map(name -> tenant(name, rules))
        .toList();
  }

  private TenantStatus tenant(String name, Rulebook rules) {
    Tally tally = tallies.getOrDefault(scope(name, ""), new Tally());
    Entitlement entitlement = rules.entitlement(scope(name, ""));
    ToLongFunction<Setting<Long>> limit =
        setting -> entitlement.limit(setting) == Long.MAX_VALUE ? 0 : entitlement.limit(setting);
    Quota quota = Quota.TENANT;
    return TenantStatus.newBuilder()
        .setName(name)
        .addAllKeys(rules.keys(name))
        .setApplications(tally.applications)
        .setUsage(tally.usage())
        .setQuota(
            usage(
                limit.applyAsLong(quota.cachedBytes()),
                limit.applyAsLong(quota.storedBytes()),
                limit.applyAsLong(quota.shuffles())))
        .build();
  }

  private static Optional<String> excessOfBytes(Account account, Rulebook rules) {
    return excess(account, rules, Quota::cachedBytes, tally -> tally.cached, "bytes cached")
        .or(
            () ->
                excess(account, rules, Quota::storedBytes, tally -> tally.stored, "bytes stored"));
  }

  private static Optional<String> excess(
      Account account,
      Rulebook rules,
      Function<Quota, Setting<Long>> limit,
      ToLongFunction<Tally> measure,
      String unit) {
    Registration owner = account.owner();
    Entitlement entitlement = rules.entitlement(owner);
    for (Quota quota : List.of(Quota.TENANT, Quota.USER)) {
      boolean whole = quota.equals(Quota.TENANT);
      long used = measure.applyAsLong(whole ? account.tenant() : account.user());
      if (used > entitlement.limit(limit.apply(quota))) {
        String holder = whole ? "Tenant " : "User " + owner.getUser() + " of tenant ";
        return Optional.of(
            "%s%s is over the limit %s, with %d %s"
                .formatted(
                    holder, owner.getTenant(), entitlement.cite(limit.apply(quota)), used, unit));
      }
    }
    return Optional.empty();
  }

  private Tally join(Scope scope) {
    Tally tally = tallies.computeIfAbsent(scope, unused -> new Tally());
    tally.applications++;
    return tally;
  }

  private void leave(Scope scope) {
    if (--Objects.requireNonNull(tallies.get(scope)).applications == 0) {
      tallies.remove(scope);
    }
  }

  private static Scope scope(String tenant, String user) {
    return Scope.newBuilder().setTenant(tenant).setUser(user).build();
  }

  private static Usage usage(long cached, long stored, long shuffles) {
    return Usage.newBuilder()
        .setCachedBytes(cached)
        .setStoredBytes(stored)
        .setOpenShuffles((int) Math.min(shuffles, Integer.MAX_VALUE))
        .build();
  }
}
