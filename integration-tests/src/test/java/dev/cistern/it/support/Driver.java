package dev.cistern.it.support;

import dev.cistern.testkit.spark.ChildProcess;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.spark.launcher.JavaModuleOptions;

/** A Spark application in a process of its own, which holds a shuffle until it is killed. */
public record Driver(ChildProcess child) implements AutoCloseable {
  private static final String READY = "The shuffle is written";

  /** Returns once the application has written and read a shuffle of this size. */
  public static Driver start(long mebibytes, Map<String, String> properties) throws Exception {
    ProcessBuilder command =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-Xmx1g",
            "-XX:+UseSerialGC",
            "-XX:TieredStopAtLevel=1");
    Collections.addAll(command.command(), JavaModuleOptions.defaultModuleOptions().split(" "));
    Collections.addAll(
        command.command(),
        "-cp",
        System.getProperty("java.class.path"),
        Driver.class.getName(),
        Long.toString(mebibytes));
    properties.forEach((key, value) -> command.command().add(key + "=" + value));
    ChildProcess child = ChildProcess.start(command, Fixtures.newFolder("driver").resolve("log"));
    child.await("The driver", Duration.ofMinutes(5), () -> child.output().contains(READY));
    return new Driver(child);
  }

  /** SIGKILL, so that the application cleans nothing up. */
  @Override
  public void close() {
    child.process().destroyForcibly().onExit().join();
  }

  public static void main(String[] arguments) throws Exception {
    try (Spark spark =
        Spark.local(
            Arrays.stream(arguments, 1, arguments.length)
                .map(property -> property.split("=", 2))
                .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1])))) {
      Shuffle.noise(spark, Long.parseLong(arguments[0]), 8, 8)
          .runMapStage()
          .assertRightAnswerWithNoRerun();
      System.out.println(READY);
      System.in.transferTo(OutputStream.nullOutputStream());
    }
  }
}
