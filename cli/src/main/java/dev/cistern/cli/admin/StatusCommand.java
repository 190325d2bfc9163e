package dev.cistern.cli.admin;

import dev.cistern.cli.config.ConfigOptions;
import dev.cistern.core.settings.Setting;
import dev.cistern.core.settings.SettingException;
import dev.cistern.core.settings.Settings;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeoutException;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code cistern status}. */
@Command(name = "status", description = "Shows the leader and the workers.")
public final class StatusCommand implements Callable<Integer> {
  private static final Setting<Duration> TIMEOUT = Setting.duration("--timeout", "10m", "1s", "");

  @Mixin ConfigOptions config = new ConfigOptions();

  @Option(
      names = "--wait-offloaded",
      description = "First waits until every worker has offloaded all that it holds.")
  boolean waitOffloaded;

  @Option(
      names = "--timeout",
      paramLabel = "DURATION",
      description = "How long --wait-offloaded waits before it fails. Default: 10m.")
  String timeout = "";

  @Override
  public Integer call() throws IOException {
    Duration limit = Settings.of(Map.of(TIMEOUT.key(), timeout)).get(TIMEOUT);
    try (ClusterClient cluster = new ClusterClient(config.read())) {
      Snapshot snapshot = take(cluster);
      if (waitOffloaded) {
        snapshot = awaitOffload(cluster, limit);
      }
      System.out.print(snapshot.format());
    }
    return ExitCode.OK;
  }

  private static Snapshot awaitOffload(ClusterClient cluster, Duration limit) throws IOException {
    Snapshot snapshot;
    try {
      snapshot =
          ClusterClient.poll(
                  () -> Snapshot.take(cluster), now -> now.offloaded() || now.hasNoStore(), limit)
              .join();
    } catch (CompletionException e) {
      if (!(e.getCause() instanceof TimeoutException)) {
        throw e;
      }
      System.out.print(take(cluster).format());
      throw new IOException(
          "The offload was not done after " + limit.toSeconds() + " s (--timeout).", e);
    }
    if (snapshot.hasNoStore()) {
      throw new SettingException("Nothing is ever offloaded, since the cluster's store is none.");
    }
    return snapshot;
  }

  private static Snapshot take(ClusterClient cluster) {
    return ClusterClient.await(Snapshot.take(cluster));
  }
}
