package dev.cistern.cli.admin;

import dev.cistern.cli.admin.Leftovers.Application;
import dev.cistern.cli.config.ConfigOptions;
import dev.cistern.core.settings.Setting;
import dev.cistern.core.settings.SettingException;
import dev.cistern.core.settings.Settings;
import dev.cistern.core.store.Store;
import dev.cistern.core.store.Stores;
import java.io.IOException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code cistern gc}. */
@Command(name = "gc", description = "Lists what crashed direct-mode applications left in a store.")
public final class GcCommand implements Callable<Integer> {
  /** The minimum leaves room for a few missed signs of life and for clocks that differ. */
  private static final Setting<Duration> OLDER_THAN =
      Setting.duration("--older-than", "1h", "5m", "");

  @Mixin ConfigOptions config = new ConfigOptions();

  @Option(names = "--store", paramLabel = "URI", description = "Default: the setting store.")
  @Nullable String storeUri;

  @Option(
      names = "--older-than",
      paramLabel = "DURATION",
      description = "An application is dead once it has written nothing for so long. Default: 1h.")
  String olderThan = "";

  @Option(names = "--delete", description = "Deletes what the dead applications left.")
  boolean delete;

  @Override
  public Integer call() throws IOException {
    Duration idleLimit = Settings.of(Map.of(OLDER_THAN.key(), olderThan)).get(OLDER_THAN);
    Settings settings = config.read();
    if (storeUri != null) {
      settings = Settings.of(Map.of(Stores.STORE.key(), storeUri)).orElse(settings.asMap());
    }
    try (Store store =
        Stores.open(settings)
            .orElseThrow(() -> new SettingException("The store is none. Give one with --store."))) {
      collect(new Leftovers(store, InstantSource.system(), idleLimit));
    }
    return ExitCode.OK;
  }

  private void collect(Leftovers leftovers) throws IOException {
    List<Application> applications = leftovers.list();
    if (applications.isEmpty()) {
      System.out.println("The store holds no direct-mode application.");
      return;
    }
    Table table = new Table("PREFIX", "OBJECTS", "SIZE", "LAST WRITE", "STATE");
    String deadState = delete ? "deleted" : "dead";
    int dead = 0;
    long deadBytes = 0;
    for (Application application : applications) {
      boolean isDead = delete ? leftovers.deleteIfDead(application) : leftovers.isDead(application);
      table.add(
          application.prefix(),
          Integer.toString(application.objects()),
          Table.size(application.bytes()),
          ago(application.idle()),
          isDead ? deadState : "recent");
      if (isDead) {
        dead++;
        deadBytes += application.bytes();
      }
    }
    System.out.printf(
        "%s%n%d of %d %s, with %s.%s%n",
        table.format(),
        dead,
        applications.size(),
        deadState,
        Table.size(deadBytes),
        dead > 0 && !delete ? " Add --delete to delete." : "");
  }

  private static String ago(Duration age) {
    if (age.toDays() >= 2) {
      return age.toDays() + " days ago";
    }
    return age.toHours() >= 2
        ? age.toHours() + " h ago"
        : Math.max(0, age.toMinutes()) + " min ago";
  }
}
