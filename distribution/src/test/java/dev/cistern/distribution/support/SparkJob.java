package dev.cistern.distribution.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cistern.testkit.spark.ChildProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Optional;

/** {@code job.py} under the {@code spark-submit} of a real distribution. */
public record SparkJob(ChildProcess child, Path steps) implements AutoCloseable {
  /** The command up to the test's own options. */
  public static List<String> submit() {
    String home =
        Optional.ofNullable(System.getenv("SPARK_HOME"))
            .orElseGet(() -> Programs.missing("a Spark distribution in SPARK_HOME"));
    return List.of(
        home + "/bin/spark-submit",
        "--master=local[2]",
        "--driver-java-options=-XX:+UseSerialGC -XX:TieredStopAtLevel=1",
        "--conf=spark.ui.enabled=false");
  }

  public static SparkJob start(List<String> submit, Path dir) throws IOException {
    String script = Path.of("src/test/resources/job.py").toAbsolutePath().toString();
    ProcessBuilder command = new ProcessBuilder(Programs.with(submit, script));
    command.directory(dir.toFile());
    Path steps = Files.createFile(dir.resolve("steps"));
    return new SparkJob(ChildProcess.startPiped(command, dir.resolve("job.log")), steps);
  }

  public void begin(String step) throws IOException {
    Files.writeString(steps, step + "\n", StandardOpenOption.APPEND);
  }

  public String result() throws IOException {
    String line = child.process().inputReader(UTF_8).readLine();
    if (line == null || line.startsWith("Traceback")) {
      throw child.failure("The job failed");
    }
    return line;
  }

  public String run(String step) throws IOException {
    begin(step);
    return result();
  }

  /** Whether Spark has had to run any map task again. */
  public boolean hasResubmitted() {
    return child.output().contains("Resubmitting");
  }

  @Override
  public void close() {
    child.close();
  }
}
