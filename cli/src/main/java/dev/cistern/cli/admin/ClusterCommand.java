package dev.cistern.cli.admin;

import dev.cistern.cli.config.ConfigOptions;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;

/** A command that talks to a running cluster, and prints a table or JSON. */
abstract class ClusterCommand implements Callable<Integer> {
  @Mixin ConfigOptions config = new ConfigOptions();
  @Mixin Output output = new Output();

  abstract void run(ClusterClient cluster) throws IOException;

  @Override
  public final Integer call() throws IOException {
    try (ClusterClient cluster = new ClusterClient(config.read())) {
      run(cluster);
    }
    return ExitCode.OK;
  }
}
