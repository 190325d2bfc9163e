package dev.cistern.cli.admin;

import dev.cistern.console.view.WorkerView.Standing;
import dev.cistern.core.model.Addresses;
import dev.cistern.core.rpc.AdminRpcs;
import dev.cistern.core.rpc.Rpc;
import dev.cistern.core.settings.Setting;
import dev.cistern.core.wire.Address;
import dev.cistern.core.wire.WorkerStatus;
import dev.cistern.worker.WorkerConfig;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** A command that changes whether a worker gets slots. */
public abstract class WorkerChange extends ClusterCommand {
  private static final Setting<Address> WORKER =
      Setting.text("WORKER", null, "").map(text -> Addresses.parse(text, WorkerConfig.USUAL_PORT));

  private final Rpc<Address, WorkerStatus> rpc;

  @Parameters(paramLabel = "WORKER", description = "Its host:port, as cistern workers shows it.")
  String worker = "";

  WorkerChange(Rpc<Address, WorkerStatus> rpc) {
    this.rpc = rpc;
  }

  /** {@code cistern exclude}. */
  @Command(name = "exclude", description = "Gives a worker no new slots.")
  public static final class Exclude extends WorkerChange {
    Exclude() {
      super(AdminRpcs.EXCLUDE);
    }
  }

  /** {@code cistern include}. */
  @Command(name = "include", description = "Undoes a drain or an exclusion.")
  public static final class Include extends WorkerChange {
    Include() {
      super(AdminRpcs.INCLUDE);
    }
  }

  /** The worker's standing once the change has had its effect. */
  Standing settle(ClusterClient cluster, WorkerStatus changed) throws IOException {
    return Standing.of(changed);
  }

  @Override
  final void run(ClusterClient cluster) throws IOException {
    Standing standing = settle(cluster, cluster.call(rpc, WORKER.parse(worker)));
    output.print(standing, standing.address() + " is " + standing.state() + ".");
  }
}
