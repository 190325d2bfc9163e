package dev.cistern.cli.admin;

import dev.cistern.console.view.ClusterView;
import dev.cistern.console.view.Sizes;
import dev.cistern.console.view.Survey.Overview;
import dev.cistern.console.view.WorkerView;
import dev.cistern.core.settings.SettingException;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code cistern status}. */
@Command(name = "status", description = "Shows the cluster, and what losing a worker would cost.")
public final class StatusCommand extends ClusterCommand {
  @Mixin Timeout timeout = new Timeout();

  @Option(
      names = "--wait-offloaded",
      description = "First waits until every worker has offloaded all that it holds.")
  boolean waitOffloaded;

  @Override
  void run(ClusterClient cluster) throws IOException {
    Overview overview = ClusterClient.await(cluster.survey().overview());
    if (waitOffloaded) {
      overview =
          timeout.await(
              cluster.survey()::overview,
              now -> now.cluster().offloaded() || now.cluster().lacksStore(),
              now -> now.cluster().verdict());
      if (overview.cluster().lacksStore()) {
        throw new SettingException("Nothing is ever offloaded, since the cluster's store is none.");
      }
    }
    output.print(overview, format(overview));
  }

  private static String format(Overview overview) {
    Table table =
        new Table(
            "WORKER", "STATE", "SLOTS", "MEMORY", "DISK", "UNOFFLOADED", "OFFLOADED", "FETCHED");
    for (WorkerView worker : overview.workers()) {
      table.add(
          worker.address(),
          worker.state(),
          Integer.toString(worker.slots()),
          Sizes.text(worker.memoryBytes()),
          Sizes.text(worker.diskBytes()),
          Sizes.text(worker.unoffloadedBytes()),
          Sizes.text(worker.offloadedBytes()),
          Sizes.text(worker.fetchedFromStoreBytes()));
    }
    ClusterView cluster = overview.cluster();
    return "Leader: %s  Epoch: %d  Workers: %d  Applications: %d%n%s%n%n%s"
        .formatted(
            cluster.leader(),
            cluster.epoch(),
            cluster.workers(),
            cluster.applications(),
            cluster.verdict(),
            table.format());
  }
}
