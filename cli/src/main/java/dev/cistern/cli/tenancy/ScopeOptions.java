package dev.cistern.cli.tenancy;

import dev.cistern.core.settings.SettingException;
import dev.cistern.core.wire.Scope;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that choose the level of a dynamic setting. */
final class ScopeOptions {
  @Option(
      names = "--tenant",
      paramLabel = "NAME",
      description = "For this tenant, not the whole cluster.")
  @Nullable String tenant;

  @Option(names = "--user", paramLabel = "NAME", description = "For this user of the tenant.")
  @Nullable String user;

  Scope scope() {
    // An unset shell variable must not turn a tenant's setting into the cluster's.
    if ("".equals(tenant) || "".equals(user)) {
      throw new SettingException("--tenant and --user need a name.");
    }
    return scope(tenant, user);
  }

  static Scope scope(@Nullable String tenant, @Nullable String user) {
    return Scope.newBuilder()
        .setTenant(Objects.requireNonNullElse(tenant, ""))
        .setUser(Objects.requireNonNullElse(user, ""))
        .build();
  }
}
