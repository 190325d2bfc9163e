package dev.cistern.console;

import dev.cistern.console.http.HttpPort;
import dev.cistern.console.metrics.Meters;
import dev.cistern.console.metrics.WorkerMetrics;
import dev.cistern.core.rpc.Instruments;
import dev.cistern.core.wire.WorkerDetail;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** A worker's metrics and probes. */
public final class WorkerConsole {
  private static final int PATIENCE_SECONDS = 10;

  private final Meters meters = WorkerMetrics.meters();

  /** To be given to the worker as it starts. */
  public Instruments instruments() {
    return meters;
  }

  /** The worker is ready from when it has joined until it starts to leave. */
  public void serve(
      HttpPort port,
      CompletableFuture<?> joined,
      Supplier<CompletableFuture<WorkerDetail>> worker) {
    Supplier<WorkerDetail> detail =
        () -> worker.get().orTimeout(PATIENCE_SECONDS, TimeUnit.SECONDS).join();
    meters.add(() -> WorkerMetrics.read(detail.get()));
    port.serve(
        meters.registry(),
        () -> joined.isDone() && !detail.get().getReport().getLeaving(),
        routes -> {});
  }
}
