package dev.cistern.cli.store;

import dev.cistern.cli.admin.Output;
import dev.cistern.cli.admin.Table;
import dev.cistern.cli.store.Leftovers.Application;
import dev.cistern.console.view.Sizes;
import dev.cistern.core.settings.Setting;
import dev.cistern.core.store.Store;
import java.io.IOException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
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

  @Mixin StoreOptions stores = new StoreOptions();
  @Mixin Output output = new Output();

  @Option(
      names = "--older-than",
      paramLabel = "DURATION",
      description = "An application is dead once it has written nothing for so long. Default: 1h.")
  String olderThan = "";

  @Option(names = "--delete", description = "Deletes what the dead applications left.")
  boolean delete;

  /** The state is {@code recent}, {@code dead} or {@code deleted}. */
  private record Found(String prefix, int objects, long bytes, long idleSeconds, String state) {}

  @Override
  public Integer call() throws IOException {
    Duration idleLimit = OLDER_THAN.parse(olderThan);
    List<Found> found = new ArrayList<>();
    try (Store store = stores.open()) {
      Leftovers leftovers = new Leftovers(store, InstantSource.system(), idleLimit);
      for (Application one : leftovers.list()) {
        boolean dead = delete ? leftovers.deleteIfDead(one) : leftovers.isDead(one);
        String state = dead ? deadState() : "recent";
        found.add(
            new Found(one.prefix(), one.objects(), one.bytes(), one.idle().toSeconds(), state));
      }
    }
    output.print(found, format(found));
    return ExitCode.OK;
  }

  private String deadState() {
    return delete ? "deleted" : "dead";
  }

  private String format(List<Found> found) {
    if (found.isEmpty()) {
      return "The store holds no direct-mode application.";
    }
    Table table = new Table("PREFIX", "OBJECTS", "SIZE", "LAST WRITE", "STATE");
    for (Found one : found) {
      table.add(
          one.prefix(),
          Integer.toString(one.objects()),
          Sizes.text(one.bytes()),
          ago(Duration.ofSeconds(one.idleSeconds())),
          one.state());
    }
    List<Found> dead = found.stream().filter(one -> one.state().equals(deadState())).toList();
    return "%s%n%d of %d %s, with %s.%s"
        .formatted(
            table.format(),
            dead.size(),
            found.size(),
            deadState(),
            Sizes.text(dead.stream().mapToLong(Found::bytes).sum()),
            dead.isEmpty() || delete ? "" : " Add --delete to delete.");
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
