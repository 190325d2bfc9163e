package dev.cistern.cli.server;

import dev.cistern.console.CoordinatorConsole;
import dev.cistern.console.HttpEndpoint;
import dev.cistern.console.http.HttpPort;
import dev.cistern.coordinator.Coordinator;
import dev.cistern.coordinator.CoordinatorConfig;
import dev.cistern.core.server.Parts;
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
  void start(Settings settings, Parts parts) throws IOException {
    if (!HttpEndpoint.COORDINATOR.isOn(settings)) {
      parts.add(Coordinator.start(settings));
      return;
    }
    HttpPort port = parts.add(HttpEndpoint.COORDINATOR.bind(settings, CoordinatorConfig.ENDPOINT));
    CoordinatorConsole console = parts.add(new CoordinatorConsole());
    Coordinator coordinator = parts.add(Coordinator.start(settings, console.instruments()));
    console.serve(port, settings, coordinator.address(), coordinator::status);
  }
}
