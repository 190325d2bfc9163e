package dev.cistern.cli.server;

import dev.cistern.core.settings.Settings;
import dev.cistern.worker.Worker;
import java.io.IOException;
import picocli.CommandLine.Command;

/** {@code cistern worker}. */
@Command(name = "worker", description = "Runs a cache worker.")
public final class WorkerCommand extends ServerCommand {
  WorkerCommand() {
    super(Role.WORKER);
  }

  @Override
  void start(Settings settings) throws IOException {
    Worker worker = Worker.start(settings);
    closeAtExit(worker);
    worker.joined().join();
  }
}
