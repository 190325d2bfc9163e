package dev.cistern.cli.admin;

import dev.cistern.console.view.ShuffleView;
import dev.cistern.console.view.Sizes;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine.Command;

/** {@code cistern shuffles}. */
@Command(name = "shuffles", description = "Shows where each shuffle lies, and how skewed it is.")
public final class ShufflesCommand extends ClusterCommand {
  @Override
  void run(ClusterClient cluster) throws IOException {
    List<ShuffleView> all = ClusterClient.await(cluster.survey().shuffles());
    Table table =
        new Table(
            "APPLICATION",
            "SHUFFLE",
            "SIZE",
            "MEMORY",
            "DISK",
            "STORED",
            "SKEW",
            "WRITES",
            "READS");
    for (ShuffleView shuffle : all) {
      table.add(
          shuffle.application(),
          Long.toString(shuffle.shuffle()),
          Sizes.text(shuffle.bytes()),
          Sizes.text(shuffle.memoryBytes()),
          Sizes.text(shuffle.diskBytes()),
          Sizes.text(shuffle.storedBytes()),
          skew(shuffle),
          Long.toString(shuffle.storeWrites()),
          Long.toString(shuffle.storeReads()));
    }
    output.print(all, table.format());
  }

  private static String skew(ShuffleView shuffle) {
    Integer largest = shuffle.largestPartition();
    return largest == null
        ? ""
        : String.format(Locale.ROOT, "%.1fx (#%d)", shuffle.skew(), largest);
  }
}
