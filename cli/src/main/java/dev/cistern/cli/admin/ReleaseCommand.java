package dev.cistern.cli.admin;

import dev.cistern.core.model.Ids;
import dev.cistern.core.rpc.AdminRpcs;
import dev.cistern.core.settings.SettingException;
import dev.cistern.core.wire.ApplicationId;
import java.io.IOException;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code cistern release}. */
@Command(name = "release", description = "Ends an application, and deletes its shuffles.")
public final class ReleaseCommand extends ClusterCommand {
  @Parameters(paramLabel = "ID", description = "The application's id, as cistern apps shows it.")
  String id = "";

  @Override
  void run(ClusterClient cluster) throws IOException {
    ApplicationId application =
        Ids.parseApplication(id)
            .orElseThrow(
                () -> new SettingException("'" + id + "' is not an id that cistern apps shows."));
    cluster.call(AdminRpcs.RELEASE, application);
    output.print(Map.of("released", id), "Released " + id + ".");
  }
}
