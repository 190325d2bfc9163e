package dev.cistern.chaos.cluster;

import java.io.File;
import java.util.Collections;
import java.util.List;

/** JVMs that start quickly and spend little on compiling, since a dozen share the machine. */
public final class Jvm {
  private Jvm() {}

  public static ProcessBuilder command(List<String> options, List<String> classPath, String main) {
    ProcessBuilder java =
        new ProcessBuilder(
            System.getProperty("java.home") + "/bin/java", "-XX:TieredStopAtLevel=1");
    java.command().addAll(options);
    Collections.addAll(java.command(), "-cp", String.join(File.pathSeparator, classPath), main);
    // The environment may describe a real cluster, or hold the user's own credentials.
    java.environment()
        .keySet()
        .removeIf(name -> name.startsWith("CISTERN_") || name.startsWith("AWS_"));
    return java;
  }
}
