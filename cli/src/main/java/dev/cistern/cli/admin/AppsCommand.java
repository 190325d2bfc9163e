package dev.cistern.cli.admin;

import dev.cistern.console.view.ApplicationView;
import dev.cistern.console.view.Sizes;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Command;

/** {@code cistern apps}. */
@Command(name = "apps", description = "Lists the running applications.")
public final class AppsCommand extends ClusterCommand {
  @Override
  void run(ClusterClient cluster) throws IOException {
    List<ApplicationView> all = ClusterClient.await(cluster.survey().applications());
    Table table = new Table("ID", "TENANT", "USER", "SHUFFLES", "CACHED", "STORED", "NAME");
    for (ApplicationView application : all) {
      table.add(
          application.id(),
          application.tenant(),
          application.user(),
          Integer.toString(application.openShuffles()),
          Sizes.text(application.cachedBytes()),
          Sizes.text(application.storedBytes()),
          application.name());
    }
    output.print(all, table.format());
  }
}
