package dev.cistern.benchmarks.driver;

import dev.cistern.testkit.spark.LocalCluster;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.launcher.JavaModuleOptions;

/** Command lines for the JVMs that the benchmark starts itself. */
public final class Jvms {
  private Jvms() {}

  /** Runs on this JVM's Java, with the JDK opened as Spark opens it, logging to standard error. */
  public static ProcessBuilder command(
      List<String> options, List<String> classPath, String mainClass) {
    Path logging = LocalCluster.projectHome().resolve("benchmarks/log4j2.properties");
    ProcessBuilder java =
        new ProcessBuilder(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    java.command().addAll(List.of(JavaModuleOptions.defaultModuleOptions().split(" ")));
    java.command().add("-Dlog4j2.configurationFile=" + logging);
    java.command().addAll(options);
    java.command().addAll(List.of("-cp", String.join(File.pathSeparator, classPath), mainClass));
    return java;
  }
}
