package dev.cistern.cli.admin;

import dev.cistern.console.view.Sizes;
import dev.cistern.console.view.WorkerView;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Command;

/** {@code cistern workers}. */
@Command(name = "workers", description = "Lists the workers, with their tags and their disks.")
public final class WorkersCommand extends ClusterCommand {
  @Override
  void run(ClusterClient cluster) throws IOException {
    List<WorkerView> all = ClusterClient.await(cluster.survey().overview()).workers();
    Table workers = new Table("WORKER", "STATE", "ZONE", "SLOTS", "FREE SLOTS", "TAGS");
    Table disks = new Table("WORKER", "STATE", "CACHED", "ROOM", "DISK");
    for (WorkerView worker : all) {
      workers.add(
          worker.address(),
          worker.state(),
          worker.zone(),
          Integer.toString(worker.slots()),
          Long.toString(worker.freeSlots()),
          String.join(",", worker.tags()));
      for (WorkerView.Disk disk : worker.disks()) {
        disks.add(
            worker.address(),
            disk.state(),
            Sizes.text(disk.cachedBytes()),
            Sizes.text(disk.usableBytes()),
            disk.path());
      }
    }
    output.print(all, workers.format() + System.lineSeparator() + disks.format());
  }
}
