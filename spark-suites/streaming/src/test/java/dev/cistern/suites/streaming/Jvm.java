package dev.cistern.suites.streaming;

import dev.cistern.testkit.spark.ChildProcess;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Starts short-lived JVMs. */
final class Jvm {
  private Jvm() {}

  /** It works in {@code dir}, and logs there under its name. */
  static ChildProcess start(Path dir, String name, String classPath, List<String> arguments)
      throws IOException {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    ProcessBuilder command =
        new ProcessBuilder(
            java, "-Xmx1g", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-cp", classPath);
    command.command().addAll(arguments);
    return ChildProcess.start(command.directory(dir.toFile()), dir.resolve(name + ".log"));
  }
}
