package dev.cistern.cli.doctor;

import dev.cistern.cli.admin.Output;
import dev.cistern.cli.admin.Table;
import dev.cistern.cli.config.ConfigOptions;
import dev.cistern.cli.doctor.Checkup.Finding;
import dev.cistern.core.settings.ClusterSettings;
import dev.cistern.core.settings.Settings;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;

/** {@code cistern doctor}. */
@Command(name = "doctor", description = "Checks ZooKeeper, the disks, the store and the servers.")
public final class DoctorCommand implements Callable<Integer> {
  @Mixin ConfigOptions config = new ConfigOptions();
  @Mixin Output output = new Output();

  @Override
  public Integer call() throws IOException {
    Settings settings = config.read();
    Checkup checkup = new Checkup();
    if (settings.find(ClusterSettings.SECRET).isEmpty()) {
      checkup.fail(
          "secret",
          "secret is not set.",
          "Make one with 'openssl rand -hex 32', and give it to every server as CISTERN_SECRET.");
    } else {
      ServerChecks.zooKeeper(settings, checkup);
    }
    DiskChecks.run(settings, checkup);
    StoreChecks.run(settings, checkup);
    ServerChecks.cluster(settings, checkup);

    List<Finding> findings = checkup.findings();
    output.print(findings, format(findings));
    long failed = findings.stream().filter(one -> one.result().equals(Checkup.FAILED)).count();
    if (failed > 0) {
      throw new IOException(failed + " of " + findings.size() + " checks failed.");
    }
    return ExitCode.OK;
  }

  private static String format(List<Finding> findings) {
    Table table = new Table("RESULT", "CHECK", "DETAIL");
    for (Finding finding : findings) {
      table.add(finding.result(), finding.check(), finding.detail());
      if (!finding.fix().isEmpty()) {
        table.add("", "", finding.fix());
      }
    }
    return table.format();
  }
}
