package dev.cistern.cli.admin;

import dev.cistern.console.view.Sizes;
import dev.cistern.console.view.WorkerView;
import dev.cistern.console.view.WorkerView.Standing;
import dev.cistern.core.model.Addresses;
import dev.cistern.core.rpc.AdminRpcs;
import dev.cistern.core.wire.WorkerStatus;
import java.io.IOException;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code cistern drain}. */
@Command(name = "drain", description = "Empties a worker, until stopping it costs nothing.")
public final class DrainCommand extends WorkerChange {
  /** A worker in any other state has been included again, so waiting is of no use. */
  private static final Set<String> UNDER_WAY =
      Set.of(WorkerView.DRAINING, WorkerView.SILENT, WorkerView.ABSENT, WorkerView.LEAVING);

  @Mixin Timeout timeout = new Timeout();

  @Option(names = "--no-wait", description = "Returns once the drain has begun.")
  boolean noWait;

  private String shown = "";
  private long shownAt;

  DrainCommand() {
    super(AdminRpcs.DRAIN);
  }

  @Override
  Standing settle(ClusterClient cluster, WorkerStatus changed) throws IOException {
    if (noWait) {
      return Standing.of(changed);
    }
    String address = Addresses.text(changed.getAddress());
    if (changed.getState() == WorkerStatus.State.ABSENT) {
      throw new IOException(address + " is not running. It will drain when it returns.");
    }
    WorkerView worker =
        timeout
            .await(
                () -> cluster.survey().worker(changed.getAddress()),
                this::hasEnded,
                last -> last.map(DrainCommand::progress).orElse(""))
            .filter(last -> last.state().equals(WorkerView.DRAINED))
            .orElseThrow(() -> new IOException("Someone has ended the drain of " + address + "."));
    return new Standing(address, worker.state(), worker.tags());
  }

  private boolean hasEnded(Optional<WorkerView> answer) {
    Optional<WorkerView> underWay = answer.filter(worker -> UNDER_WAY.contains(worker.state()));
    underWay.map(DrainCommand::progress).ifPresent(this::show);
    return underWay.isEmpty();
  }

  /** Prints news, at most once a second. */
  private synchronized void show(String progress) {
    long now = System.nanoTime();
    if (shown.isEmpty()
        || (!progress.equals(shown) && now - shownAt > TimeUnit.SECONDS.toNanos(1))) {
      System.err.println(progress);
      shown = progress;
      shownAt = now;
    }
  }

  private static String progress(WorkerView worker) {
    return "%s is %s: %d slots, %s not in the store."
        .formatted(
            worker.address(),
            worker.state(),
            worker.slots(),
            Sizes.text(worker.unoffloadedBytes()));
  }
}
