package dev.cistern.client;

import dev.cistern.core.settings.ClusterSettings;
import dev.cistern.core.settings.Setting;
import dev.cistern.core.settings.Settings;
import dev.cistern.core.store.Stores;
import dev.cistern.core.tenancy.Names;
import dev.cistern.core.tenancy.TagQuery;
import dev.cistern.core.transport.Tls;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** How an application writes and reads. */
public record ClientConfig(int replicas, int readTries, Duration timeout) {
  public static final Setting<Integer> REPLICAS =
      Setting.integer("replicas", 1, 1, 2, "How many workers hold each batch until its offload.");

  public static final Setting<Integer> READ_TRIES =
      Setting.integer("read-tries", 3, 1, 100, "How often a read tries each replica.");

  public static final Setting<Duration> TIMEOUT =
      Setting.duration(
          "timeout", "5m", "1s", "How long a task goes on trying when it makes no progress.");

  public static final Setting<Integer> PORT =
      Setting.integer(
          "port", 0, 0, 65_535, "The driver's port for its own tasks; 0 takes any free one.");

  public static final Setting<List<String>> LISTENERS =
      Setting.list(
          "listeners", null, "Classes that implement ShuffleListener.", Function.identity());

  public static final Setting<TagQuery> TAGS =
      Setting.text("tags", "", "Tags or TagsQL that the application's workers must match.")
          .map(TagQuery::parse);

  public static final Setting<String> USER =
      Setting.text(
              "user", null, "Whose quota the application uses. Unset: the driver's login name.")
          .map(Names::user);

  public static final List<Setting<?>> SETTINGS =
      Stream.<Setting<?>>concat(
              Stream.of(
                  ClusterSettings.COORDINATORS,
                  ClusterSettings.SECRET,
                  Tls.TRUST,
                  TAGS,
                  USER,
                  REPLICAS,
                  READ_TRIES,
                  TIMEOUT,
                  PORT,
                  LISTENERS),
              Stores.settings().stream())
          .toList();

  public static ClientConfig from(Settings settings) {
    return new ClientConfig(
        settings.get(REPLICAS), settings.get(READ_TRIES), settings.get(TIMEOUT));
  }
}
