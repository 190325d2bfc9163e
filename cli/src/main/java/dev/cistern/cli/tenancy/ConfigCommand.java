package dev.cistern.cli.tenancy;

import dev.cistern.cli.admin.ClusterClient;
import dev.cistern.cli.admin.Output;
import dev.cistern.cli.admin.Table;
import dev.cistern.cli.config.ConfigFile;
import dev.cistern.cli.config.ConfigOptions;
import dev.cistern.coordinator.rules.DynamicSettings;
import dev.cistern.coordinator.rules.Rulebook;
import dev.cistern.core.rpc.AdminRpcs;
import dev.cistern.core.settings.SettingException;
import dev.cistern.core.settings.Settings;
import dev.cistern.core.wire.Empty;
import dev.cistern.core.wire.Scope;
import dev.cistern.core.wire.SettingValue;
import dev.cistern.core.wire.SettingValues;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code cistern config}. */
@Command(
    name = "config",
    description = "Shows and changes the settings that apply without a restart.")
public final class ConfigCommand {
  // A user's name may hold dots, so it ends where a known section begins.
  private static final Pattern SCOPED_KEY =
      Pattern.compile(
          "(?s)(?:tenants\\.([^.]+)\\.(?:users\\.(.+)\\.(?=placement\\.|quota\\.))?)?(.*)");

  private record Effective(String key, String value, String level) {}

  private record Stored(String level, String tenant, String user, String key, String value) {}

  @Command(
      name = "get",
      description = "Shows the values that apply, and the level that each comes from.")
  void get(
      @Mixin ConfigOptions config,
      @Mixin ScopeOptions level,
      @Mixin Output output,
      @Parameters(paramLabel = "KEY", arity = "0..1") @Nullable String key)
      throws IOException {
    if (key != null) {
      Settings.of(Map.of(key, "")).check(DynamicSettings.ALL);
    }
    List<Effective> found =
        ClusterClient.callOnce(config, AdminRpcs.SETTINGS, level.scope()).getSettingsList().stream()
            .filter(setting -> key == null || setting.getKey().equals(key))
            .map(
                setting ->
                    new Effective(setting.getKey(), setting.getValue(), setting.getLevel().name()))
            .toList();
    Table table = new Table("KEY", "VALUE", "LEVEL");
    found.forEach(setting -> table.add(setting.key(), setting.value(), setting.level()));
    output.print(found, table.format());
  }

  @Command(name = "list", description = "Shows every value that has been set at run time.")
  void list(@Mixin ConfigOptions config, @Mixin Output output) throws IOException {
    List<Stored> found =
        ClusterClient.callOnce(config, AdminRpcs.RULES, Empty.getDefaultInstance())
            .getSettingsList()
            .stream()
            .map(ConfigCommand::stored)
            .toList();
    Table table = new Table("LEVEL", "TENANT", "USER", "KEY", "VALUE");
    found.forEach(set -> table.add(set.level(), set.tenant(), set.user(), set.key(), set.value()));
    output.print(found, table.format());
  }

  @Command(name = "set", description = "Sets a value at one level.")
  void set(
      @Mixin ConfigOptions config,
      @Mixin ScopeOptions level,
      @Parameters(paramLabel = "KEY") String key,
      @Parameters(paramLabel = "VALUE") String value) {
    if (value.isBlank()) {
      throw new SettingException("The value is empty. To remove one, use 'cistern config unset'.");
    }
    change(config, List.of(value(level.scope(), key, value)));
  }

  @Command(name = "unset", description = "Removes a value, so that the next lower level applies.")
  void unset(
      @Mixin ConfigOptions config,
      @Mixin ScopeOptions level,
      @Parameters(paramLabel = "KEY") String key) {
    change(config, List.of(value(level.scope(), key, "")));
  }

  @Command(
      name = "import",
      description = "Sets all the values in a YAML file, or none if one is invalid.")
  void importFile(@Mixin ConfigOptions config, @Parameters(paramLabel = "FILE") Path file) {
    List<SettingValue> values = read(file);
    change(config, values);
    System.out.println("Imported " + values.size() + " settings.");
  }

  static List<SettingValue> read(Path file) {
    List<SettingValue> values = new ArrayList<>();
    ConfigFile.read(file)
        .forEach(
            (path, text) ->
                SCOPED_KEY
                    .matcher(path)
                    .results()
                    .limit(1)
                    .forEach(
                        parts ->
                            values.add(
                                value(
                                    ScopeOptions.scope(parts.group(1), parts.group(2)),
                                    parts.group(3),
                                    text))));
    return values;
  }

  private static void change(ConfigOptions config, List<SettingValue> values) {
    ClusterClient.callOnce(
        config, AdminRpcs.CONFIGURE, SettingValues.newBuilder().addAllValues(values).build());
  }

  private static SettingValue value(Scope scope, String key, String text) {
    return SettingValue.newBuilder().setScope(scope).setKey(key).setValue(text).build();
  }

  private static Stored stored(SettingValue value) {
    Scope scope = value.getScope();
    return new Stored(
        Rulebook.levelOf(scope).name(),
        scope.getTenant(),
        scope.getUser(),
        value.getKey(),
        value.getValue());
  }
}
