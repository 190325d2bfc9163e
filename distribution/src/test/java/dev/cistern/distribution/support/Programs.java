package dev.cistern.distribution.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import dev.cistern.testkit.spark.ChildProcess;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** Finds and runs other programs. */
public final class Programs {
  public static final Duration PATIENCE = Duration.ofMinutes(5);

  /** A finished run. */
  public record Outcome(int status, String output, String errors) {
    public String succeeded() {
      assertThat(status).as(output + errors).isZero();
      return output;
    }

    public String failed() {
      assertThat(status).as(output + errors).isOne();
      assertThat(errors).contains("cistern: ").doesNotContain("\tat ");
      return errors;
    }
  }

  private Programs() {}

  /** Skips the test if the program is not on the PATH, or fails it under {@code CI=true}. */
  public static String require(String name) {
    return Stream.of(System.getenv("PATH").split(File.pathSeparator))
        .map(folder -> Path.of(folder, name))
        .filter(Files::isExecutable)
        .map(Path::toString)
        .findFirst()
        .orElseGet(() -> missing(name + " on the PATH"));
  }

  static String missing(String what) {
    assertThat(System.getenv("CI")).as("CI needs " + what).isNotEqualTo("true");
    return abort("This test needs " + what);
  }

  public static Outcome run(List<String> command) throws IOException, InterruptedException {
    return run(new ProcessBuilder(command));
  }

  public static Outcome run(ProcessBuilder command) throws IOException, InterruptedException {
    Path log = Files.createTempFile(Path.of("target"), "errors", null);
    try (ChildProcess child = ChildProcess.startPiped(command, log)) {
      String output = new String(child.process().getInputStream().readAllBytes(), UTF_8);
      return new Outcome(child.process().waitFor(), output, child.output());
    } finally {
      Files.delete(log);
    }
  }

  public static List<String> with(List<String> command, String... more) {
    return Stream.concat(command.stream(), Stream.of(more)).toList();
  }
}
