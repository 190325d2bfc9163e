package dev.cistern.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cistern.testkit.spark.ChildProcess;
import dev.cistern.testkit.spark.LocalCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** A finished run of {@code bin/cistern}. */
record Run(int status, String output) {
  static Path script() {
    return LocalCluster.projectHome().resolve("bin/cistern");
  }

  static ProcessBuilder command(Path dir, String... arguments) {
    ProcessBuilder command = new ProcessBuilder(script().toString()).directory(dir.toFile());
    command.command().addAll(List.of(arguments));
    return command;
  }

  /** Runs the command in the folder. */
  static Run cistern(Path dir, String... arguments) throws IOException, InterruptedException {
    return of(command(dir, arguments));
  }

  static Run of(ProcessBuilder command) throws IOException, InterruptedException {
    Path log = Files.createTempFile(command.directory().toPath(), "run", ".out");
    try (ChildProcess child = ChildProcess.start(command, log)) {
      if (!child.process().waitFor(3, TimeUnit.MINUTES)) {
        throw child.failure(command.command() + " did not end");
      }
      return new Run(child.process().exitValue(), child.output());
    }
  }

  String succeeded() {
    assertThat(status).as(output).isZero();
    return output;
  }

  /** Checks for a failure with one message, no stack trace, and nothing logged as a problem. */
  void failedWith(String... words) {
    assertThat(status).as(output).isNotZero();
    assertThat(output).doesNotContain("\tat ", " WARN ", " ERROR ");
    assertThat(output.lines().filter(line -> line.startsWith("cistern: ")))
        .as(output)
        .singleElement()
        .asString()
        .contains(words);
  }
}
