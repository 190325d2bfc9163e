package dev.cistern.cli.server;

import dev.cistern.console.HttpEndpoint;
import dev.cistern.console.WorkerConsole;
import dev.cistern.console.http.HttpPort;
import dev.cistern.core.server.Parts;
import dev.cistern.core.settings.Settings;
import dev.cistern.worker.Worker;
import dev.cistern.worker.WorkerConfig;
import java.io.IOException;
import picocli.CommandLine.Command;

/** {@code cistern worker}. */
@Command(name = "worker", description = "Runs a cache worker.")
public final class WorkerCommand extends ServerCommand {
  WorkerCommand() {
    super(Role.WORKER);
  }

  @Override
  void start(Settings settings, Parts parts) throws IOException {
    if (!HttpEndpoint.WORKER.isOn(settings)) {
      parts.add(Worker.start(settings)).joined().join();
      return;
    }
    // Added first and so closed last: probes and metrics go on while the worker leaves.
    HttpPort port = parts.add(HttpEndpoint.WORKER.bind(settings, WorkerConfig.ENDPOINT));
    WorkerConsole console = new WorkerConsole();
    Worker worker = parts.add(Worker.start(settings, console.instruments()));
    console.serve(port, worker.joined(), worker::detail);
    worker.joined().join();
  }
}
