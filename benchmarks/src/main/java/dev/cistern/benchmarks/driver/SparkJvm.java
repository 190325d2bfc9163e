package dev.cistern.benchmarks.driver;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cistern.benchmarks.driver.Messages.Message;
import dev.cistern.benchmarks.driver.Messages.Outcome;
import dev.cistern.benchmarks.driver.Messages.Run;
import dev.cistern.benchmarks.driver.Messages.Signal;
import dev.cistern.benchmarks.driver.Messages.Start;
import dev.cistern.testkit.spark.ChildProcess;
import dev.cistern.testkit.spark.LocalCluster;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The harness's end of a {@link JobServer}. */
public final class SparkJvm implements AutoCloseable {
  private static final Map<String, String> SETTINGS =
      Map.of(
          "spark.master", "local[2]",
          "spark.app.name", "benchmark",
          "spark.serializer", "org.apache.spark.serializer.KryoSerializer",
          "spark.sql.adaptive.enabled", "false",
          "spark.ui.enabled", "false",
          "spark.driver.host", "127.0.0.1");

  /** The heap does not shrink at the collection between runs, or each run would regrow it. */
  private static final List<String> OPTIONS = List.of("-Xmx6g", "-XX:MaxHeapFreeRatio=100");

  /** What the harness does while a job waits before its last stage. */
  public interface Pause {
    void run() throws IOException, InterruptedException;
  }

  private final ChildProcess child;
  private final Messages server;

  /** Starts Spark in {@code dir}. The given settings, jars and options win over the usual ones. */
  public SparkJvm(Path dir, Map<String, String> settings, List<String> jars, List<String> options)
      throws IOException {
    Path home = LocalCluster.projectHome();
    List<String> classPath = new ArrayList<>(jars);
    classPath.add(home.resolve("benchmarks/target/classes").toString());
    classPath.add(home.resolve("spark-testkit/target/classes").toString());
    classPath.add(Files.readString(home.resolve("spark-testkit/target/spark.classpath")).strip());
    List<String> allOptions = new ArrayList<>(OPTIONS);
    allOptions.addAll(options);
    ProcessBuilder command = Jvms.command(allOptions, classPath, JobServer.class.getName());
    command.environment().put("SPARK_LOCAL_IP", "127.0.0.1");
    command.environment().put("SPARK_LOCAL_DIRS", dir.resolve("spark").toString());
    child = ChildProcess.startPiped(command, dir.resolve("spark.log"));
    Process process = child.process();
    server =
        new Messages(
            process.inputReader(UTF_8), new PrintStream(process.getOutputStream(), false, UTF_8));

    Map<String, String> allSettings = new HashMap<>(SETTINGS);
    allSettings.put("spark.sql.warehouse.dir", dir.resolve("warehouse").toString());
    allSettings.putAll(settings);
    ask(new Start(allSettings));
  }

  public ProcessHandle process() {
    return child.process().toHandle();
  }

  public Outcome run(Run run, Pause pause) throws IOException, InterruptedException {
    Message reply = ask(run);
    while (reply == Signal.PAUSED) {
      pause.run();
      reply = ask(Signal.PAUSED);
    }
    return (Outcome) reply;
  }

  /** Releases every shuffle. Servers may delete the data later. */
  public void release() throws IOException {
    ask(Signal.RELEASE);
  }

  private Message ask(Message request) throws IOException {
    server.send(request);
    return server.receive().orElseThrow(() -> child.failure("The Spark JVM ended"));
  }

  @Override
  public void close() {
    child.close();
  }
}
