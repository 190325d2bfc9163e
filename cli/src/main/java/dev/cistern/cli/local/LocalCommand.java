package dev.cistern.cli.local;

import dev.cistern.cli.config.Installation;
import dev.cistern.cli.config.Overrides;
import dev.cistern.core.settings.ClusterSettings;
import dev.cistern.core.settings.Setting;
import dev.cistern.core.settings.SettingException;
import dev.cistern.core.settings.Settings;
import dev.cistern.core.store.Stores;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code cistern local}. */
@Command(name = "local", description = "Runs a whole cluster on loopback until interrupted.")
public final class LocalCommand implements Callable<Integer> {
  private static final Setting<Integer> WORKERS = Setting.integer("--workers", 2, 1, 64, "");
  private static final Setting<Integer> COORDINATORS =
      Setting.integer("--coordinators", 1, 1, 9, "");

  @Option(
      names = "--dir",
      paramLabel = "D",
      description = "The folder for all its files. Default: ${DEFAULT-VALUE}.")
  Path dir = Path.of("cistern-local");

  @Option(names = "--workers", paramLabel = "N", description = "Default: 2.")
  String workers = "";

  @Option(names = "--coordinators", paramLabel = "N", description = "Default: 1.")
  String coordinators = "";

  @Option(names = "--store", paramLabel = "URI", description = "Default: the folder D/store.")
  @Nullable String store;

  @Mixin Overrides overrides = new Overrides();

  @Override
  public Integer call() throws IOException, InterruptedException {
    int workerCount = WORKERS.parse(workers);
    int coordinatorCount = COORDINATORS.parse(coordinators);
    Map<String, String> options = new HashMap<>(overrides.read());
    if (store != null) {
      options.put(Stores.STORE.key(), store);
    }
    Map<String, String> given = Plan.given(options, System.getenv());
    Path folder = dir.toAbsolutePath().normalize();
    if (folder.toString().contains(",")) {
      throw new SettingException(
          "The path "
              + folder
              + " has a comma, which worker.dirs cannot hold. Choose another --dir.");
    }

    Cluster cluster = new Cluster(folder, Installation.current());
    Runtime.getRuntime().addShutdownHook(new Thread(cluster::stop, "cistern-shutdown"));
    Settings shared = cluster.launch(coordinatorCount, workerCount, given);
    cluster.awaitReady(shared);
    cluster.publish(shared);
    System.out.printf(
        """
        Cistern is ready. Ctrl-C stops it.
          Coordinators: %s
          Workers:      %d
          Store:        %s
          Run a job:    spark-submit --properties-file %s ...
          Watch it:     cistern status --config %s
          Web page:     cistern token --link --config %<s
        """,
        shared.asMap().get(ClusterSettings.COORDINATORS.key()),
        workerCount,
        shared.get(Stores.STORE),
        quoted(folder.resolve(Folder.SPARK_PROPERTIES)),
        quoted(folder.resolve("cistern.yaml")));
    cluster.watch();
    return ExitCode.OK;
  }

  /** The path as a shell would take it. */
  private static String quoted(Path path) {
    String text = path.toString();
    return text.matches("[\\w./-]+") ? text : "'" + text.replace("'", "'\\''") + "'";
  }
}
