package dev.cistern.it.support;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cistern.testkit.spark.ChildProcess;
import dev.cistern.testkit.spark.LocalCluster;
import java.util.List;

/** Runs {@code bin/cistern}. */
public final class Command {
  private Command() {}

  /** Returns what the command printed. It must succeed. */
  public static String cistern(List<String> arguments) throws Exception {
    ProcessBuilder command =
        new ProcessBuilder(LocalCluster.projectHome().resolve("bin/cistern").toString());
    command.command().addAll(arguments);
    try (ChildProcess child =
        ChildProcess.start(command, Fixtures.newFolder("command").resolve("output"))) {
      assertThat(child.process().waitFor()).as(child::output).isZero();
      return child.output();
    }
  }
}
