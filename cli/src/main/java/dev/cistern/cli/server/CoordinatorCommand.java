package dev.cistern.cli.server;

import dev.cistern.coordinator.Coordinator;
import dev.cistern.core.settings.Settings;
import java.io.IOException;
import picocli.CommandLine.Command;

/** {@code cistern coordinator}. */
@Command(name = "coordinator", description = "Runs a coordinator.")
public final class CoordinatorCommand extends ServerCommand {
  CoordinatorCommand() {
    super(Role.COORDINATOR);
  }

  @Override
  void start(Settings settings) throws IOException {
    closeAtExit(Coordinator.start(settings));
  }
}
