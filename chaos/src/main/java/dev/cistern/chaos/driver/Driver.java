package dev.cistern.chaos.driver;

import dev.cistern.chaos.cluster.Jvm;
import dev.cistern.chaos.cluster.Signals;
import dev.cistern.chaos.cluster.Waiting;
import dev.cistern.testkit.spark.ChildProcess;
import dev.cistern.testkit.spark.LocalCluster;
import java.io.Closeable;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.apache.spark.launcher.JavaModuleOptions;

/**
 * A Spark driver and its executor, in a JVM that has the packaged jar. It runs one job at a time.
 */
public final class Driver implements Closeable {
  public static final int TASKS_AT_ONCE = 2;
  public static final String SMALL_HEAP = "768m";

  private static final String MANAGER = "spark.shuffle.manager";
  private static final String BUILT_IN = "org.apache.spark.shuffle.sort.SortShuffleManager";

  private final ExecutorService pipe = Executors.newSingleThreadExecutor();
  private final Map<String, String> common;
  private final ChildProcess child;
  private Future<?> latest = CompletableFuture.completedFuture(null);

  public Driver(Path dir, String heap) throws IOException {
    Path home = LocalCluster.projectHome();
    List<String> options =
        new ArrayList<>(List.of(JavaModuleOptions.defaultModuleOptions().split(" ")));
    options.add("-Xmx" + heap);
    options.add("-XX:+UseSerialGC");
    options.add("-XX:+DisplayVMOutputToStderr");
    options.add("-Xlog:disable");
    options.add("-Dlog4j2.configurationFile=" + home.resolve("chaos/log4j2.properties"));
    List<String> classPath = new ArrayList<>();
    Stream.of(
            "client-spark/target/cistern-spark.jar",
            "chaos/target/classes",
            "chaos/target/test-classes",
            "spark-testkit/target/classes")
        .forEach(entry -> classPath.add(home.resolve(entry).toString()));
    classPath.add(Files.readString(home.resolve("spark-testkit/target/spark.classpath")).strip());
    ProcessBuilder command = Jvm.command(options, classPath, DriverMain.class.getName());
    command.environment().put("SPARK_LOCAL_IP", "127.0.0.1");
    command.environment().put("SPARK_LOCAL_DIRS", dir.resolve("local").toString());
    Files.createDirectories(dir);
    child = ChildProcess.startPiped(command, dir.resolve("spark.log"));
    common =
        Map.of(
            // A task gets four tries on a cluster, but only one in local mode unless told.
            "spark.master", "local[" + TASKS_AT_ONCE + ",4]",
            "spark.app.name", dir.getFileName().toString(),
            "spark.driver.host", "127.0.0.1",
            "spark.ui.enabled", "false",
            "spark.sql.shuffle.partitions", "12",
            "spark.sql.autoBroadcastJoinThreshold", "-1",
            "spark.sql.warehouse.dir", dir.resolve("warehouse").toString());
  }

  /** Starts a new application on Spark's own shuffle. */
  public void useBuiltIn() throws IOException {
    use(Map.of(MANAGER, BUILT_IN));
  }

  /** Starts a new application. */
  public void use(Map<String, String> settings) throws IOException {
    Map<String, String> all = new HashMap<>(common);
    all.putAll(settings);
    Object manager = finish(send(new DriverMain.Start(all))).answer();
    if (!manager.equals(settings.get(MANAGER))) {
      throw new IOException("Spark shuffles with " + manager);
    }
  }

  public <T> Outcome<T> run(Job<T> job) throws IOException {
    return finish(submit(job));
  }

  @SuppressWarnings("unchecked")
  public <T> Future<Outcome<T>> submit(Job<T> job) {
    return (Future<Outcome<T>>) (Future<?>) send(job);
  }

  /**
   * Fails if the job does, or if its stages stop ending, in which case the log gets a thread dump.
   */
  public <T> Outcome<T> finish(Future<Outcome<T>> job) throws IOException {
    for (int stages = finishedStages(); ; ) {
      try {
        return job.get(Waiting.LIMIT.toSeconds(), TimeUnit.SECONDS);
      } catch (TimeoutException e) {
        int before = stages;
        stages = finishedStages();
        if (stages == before) {
          Signals.send("QUIT", child.process());
          Waiting.forThe("thread dump").until(() -> child.output().contains("JNI global refs"));
          throw new IOException("The job hangs. Its threads are in its spark.log.", e);
        }
      } catch (ExecutionException | InterruptedException e) {
        throw new IOException("The job failed: " + e.getMessage(), e);
      }
    }
  }

  public boolean isBusy() {
    return !latest.isDone();
  }

  @Override
  public void close() {
    child.process().destroyForcibly().onExit().join();
    pipe.shutdownNow();
  }

  private int finishedStages() {
    return child.output().split("\\) (finished|failed) in ", -1).length;
  }

  @SuppressWarnings("unchecked")
  private Future<Outcome<Object>> send(Serializable request) {
    Future<Outcome<Object>> outcome =
        pipe.submit(
            () -> {
              ObjectOutputStream out = new ObjectOutputStream(child.process().getOutputStream());
              out.writeObject(request);
              out.flush();
              Object answer = new ObjectInputStream(child.process().getInputStream()).readObject();
              if (answer instanceof String error) {
                throw new IOException(error);
              }
              return (Outcome<Object>) answer;
            });
    latest = outcome;
    return outcome;
  }
}
