package dev.cistern.testkit.flink;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cistern.testkit.spark.ChildProcess;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Proxy;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.entrypoint.StandaloneSessionClusterEntrypoint;
import org.apache.flink.runtime.taskexecutor.TaskManagerRunner;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** A JobManager and TaskManagers as processes of their own, on this JVM's class path. */
public final class StandaloneFlink implements Flink {
  /** Flink's defaults for off-heap memory, as its scripts would pass them, and a small heap. */
  private static final Map<String, String> MEMORY =
      Map.of(
          "taskmanager.cpu.cores", "2",
          "taskmanager.memory.framework.heap.size", "128m",
          "taskmanager.memory.task.heap.size", "896m",
          "taskmanager.memory.framework.off-heap.size", "128m",
          "taskmanager.memory.task.off-heap.size", "0",
          "taskmanager.memory.network.min", "64m",
          "taskmanager.memory.network.max", "64m",
          "taskmanager.memory.managed.size", "128m",
          "taskmanager.memory.jvm-overhead.min", "192m",
          "taskmanager.memory.jvm-overhead.max", "192m");

  private static final String DIRECT_MEMORY = "-XX:MaxDirectMemorySize=192m";

  private final Path dir;
  private final int restPort;
  private final List<ChildProcess> processes = new ArrayList<>();

  /** Starts no process yet. */
  public StandaloneFlink(Path dir, Map<String, String> settings) throws IOException {
    this.dir = Files.createDirectories(dir);
    this.restPort = freePort();
    Configuration configuration = Configuration.fromMap(Loopback.SETTINGS);
    MEMORY.forEach(configuration::setString);
    configuration.setString("taskmanager.memory.jvm-metaspace.size", "256m");
    configuration.setString("taskmanager.numberOfTaskSlots", "2");
    configuration.setString("jobmanager.rpc.port", Integer.toString(freePort()));
    configuration.setString("rest.bind-port", Integer.toString(restPort));
    configuration.setString("io.tmp.dirs", Files.createDirectories(dir.resolve("tmp")).toString());
    settings.forEach(configuration::setString);
    Files.write(
        dir.resolve("config.yaml"),
        configuration.toMap().entrySet().stream()
            .map(entry -> entry.getKey() + ": '" + entry.getValue().replace("'", "''") + "'")
            .toList());
  }

  /** Returns once it takes jobs. */
  public ChildProcess startJobManager() throws IOException, InterruptedException {
    ChildProcess jobManager = start(StandaloneSessionClusterEntrypoint.class);
    jobManager.await("The JobManager", Duration.ofMinutes(3), this::answers);
    return jobManager;
  }

  /** Returns at once: jobs wait for slots by themselves. */
  public ChildProcess startTaskManager() throws IOException {
    return start(TaskManagerRunner.class);
  }

  /** The body of a GET request to the JobManager's REST interface. */
  public String get(String path) throws IOException {
    URI uri = URI.create("http://" + Loopback.HOST + ":" + restPort + path);
    try (var body = uri.toURL().openConnection(Proxy.NO_PROXY).getInputStream()) {
      return new String(body.readAllBytes(), UTF_8);
    }
  }

  @Override
  public StreamExecutionEnvironment environment(Configuration job) {
    return StreamExecutionEnvironment.createRemoteEnvironment(Loopback.HOST, restPort, job);
  }

  @Override
  public void close() {
    processes.forEach(child -> child.process().destroyForcibly().onExit().join());
  }

  private ChildProcess start(Class<?> main) throws IOException {
    ProcessBuilder command =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-Xmx1g",
            DIRECT_MEMORY,
            "-XX:+UseSerialGC",
            "-XX:TieredStopAtLevel=1",
            "--add-opens=java.base/java.util=ALL-UNNAMED",
            "-Dlog4j2.configurationFile=log4j2.properties",
            "-cp",
            System.getProperty("java.class.path"),
            main.getName(),
            "--configDir",
            dir.toString());
    Path log = dir.resolve(main.getSimpleName() + "-" + processes.size() + ".log");
    ChildProcess child = ChildProcess.start(command, log);
    processes.add(child);
    return child;
  }

  private boolean answers() {
    try {
      return get("/overview").contains("taskmanagers");
    } catch (IOException e) {
      return false;
    }
  }

  private static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }
}
