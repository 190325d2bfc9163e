package dev.cistern.cli.tenancy;

import dev.cistern.cli.admin.ClusterClient;
import dev.cistern.cli.admin.Output;
import dev.cistern.cli.admin.Table;
import dev.cistern.cli.config.ConfigOptions;
import dev.cistern.console.view.Sizes;
import dev.cistern.core.rpc.AdminRpcs;
import dev.cistern.core.rpc.CoordinatorRpcs;
import dev.cistern.core.rpc.Principal;
import dev.cistern.core.settings.ClusterSettings;
import dev.cistern.core.transport.Credential;
import dev.cistern.core.wire.Empty;
import dev.cistern.core.wire.KeyChange;
import dev.cistern.core.wire.KeyChange.Kind;
import dev.cistern.core.wire.TenantStatus;
import dev.cistern.core.wire.Usage;
import java.io.IOException;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongFunction;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code cistern tenant}. A secret is worked out here and printed once; no server keeps it. */
@Command(name = "tenant", description = "Manages tenants and their secrets.")
public final class TenantCommand {
  private record Tenant(
      String name,
      int secrets,
      int applications,
      long cachedBytes,
      long storedBytes,
      int openShuffles) {}

  @Command(name = "add", description = "Creates a tenant, and prints its secret.")
  void add(@Mixin ConfigOptions config, @Parameters(paramLabel = "NAME") String name) {
    issue(config, name, Kind.ADD);
  }

  @Command(
      name = "rotate",
      description = "Prints a new secret, and ends the old one. Running jobs go on.")
  void rotate(
      @Mixin ConfigOptions config,
      @Parameters(paramLabel = "NAME") String name,
      @Option(
              names = "--keep-old",
              description = "Keeps the last secret valid until 'revoke --old'.")
          boolean keepOld) {
    issue(config, name, keepOld ? Kind.ROTATE_KEEPING_OLD : Kind.ROTATE);
  }

  @Command(
      name = "revoke",
      description = "Ends a tenant's secrets and its jobs, and deletes their shuffles.")
  void revoke(
      @Mixin ConfigOptions config,
      @Parameters(paramLabel = "NAME") String name,
      @Option(
              names = "--old",
              description = "Ends only the secret that a rotation kept, and no job.")
          boolean old) {
    KeyChange change =
        KeyChange.newBuilder().setTenant(name).setKind(old ? Kind.REVOKE_OLD : Kind.REVOKE).build();
    ClusterClient.callOnce(config, AdminRpcs.CHANGE_KEYS, change);
  }

  @Command(name = "list", description = "Shows what each tenant uses, and its limits.")
  void list(@Mixin ConfigOptions config, @Mixin Output output) throws IOException {
    List<Tenant> tenants = new ArrayList<>();
    Table table = new Table("TENANT", "SECRETS", "APPLICATIONS", "CACHED", "STORED", "SHUFFLES");
    for (TenantStatus tenant :
        ClusterClient.callOnce(config, CoordinatorRpcs.STATUS, Empty.getDefaultInstance())
            .getTenantsList()) {
      Usage used = tenant.getUsage();
      Usage quota = tenant.getQuota();
      tenants.add(
          new Tenant(
              tenant.getName(),
              tenant.getKeysCount(),
              tenant.getApplications(),
              used.getCachedBytes(),
              used.getStoredBytes(),
              used.getOpenShuffles()));
      table.add(
          tenant.getName(),
          Integer.toString(tenant.getKeysCount()),
          Integer.toString(tenant.getApplications()),
          outOf(used.getCachedBytes(), quota.getCachedBytes(), Sizes::text),
          outOf(used.getStoredBytes(), quota.getStoredBytes(), Sizes::text),
          outOf(used.getOpenShuffles(), quota.getOpenShuffles(), Long::toString));
    }
    output.print(tenants, table.format());
  }

  private static void issue(ConfigOptions config, String name, Kind kind) {
    long key = new SecureRandom().nextLong();
    Credential admin = Credential.server(config.read().get(ClusterSettings.SECRET));
    ClusterClient.callOnce(
        config,
        AdminRpcs.CHANGE_KEYS,
        KeyChange.newBuilder().setTenant(name).setKind(kind).setKey(key).build());
    System.out.println(admin.secretOf(new Principal.Tenant(name, key)));
  }

  private static String outOf(long used, long limit, LongFunction<String> format) {
    return format.apply(used) + (limit == 0 ? "" : " of " + format.apply(limit));
  }
}
