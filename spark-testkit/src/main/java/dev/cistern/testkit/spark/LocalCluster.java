package dev.cistern.testkit.spark;

import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Collectors;

/** A running {@code bin/cistern local}. Workers and coordinators are numbered from 1. */
public final class LocalCluster implements AutoCloseable {
  /** Long enough for the script to build the project first. */
  private static final Duration START_LIMIT = Duration.ofMinutes(10);

  private static final String SPARK_PROPERTIES = "spark.properties";

  private final Path dir;
  private final ChildProcess process;

  private LocalCluster(Path dir, ChildProcess process) {
    this.dir = dir;
    this.process = process;
  }

  /** Describes a cluster that keeps its files in {@code dir}. */
  public static Builder in(Path dir) {
    return new Builder(dir.toAbsolutePath());
  }

  /** The project's root folder, from the system property {@code cistern.home}. */
  public static Path projectHome() {
    String home = System.getProperty("cistern.home");
    if (home == null) {
      throw new IllegalStateException("Set the system property cistern.home to the project's root");
    }
    return Path.of(home).toAbsolutePath();
  }

  public Path dir() {
    return dir;
  }

  /** The settings that send a Spark application's shuffles to this cluster. */
  public Map<String, String> sparkProperties() throws IOException {
    Properties properties = new Properties();
    try (Reader reader = Files.newBufferedReader(dir.resolve(SPARK_PROPERTIES))) {
      properties.load(reader);
    }
    return properties.stringPropertyNames().stream()
        .collect(Collectors.toUnmodifiableMap(key -> key, properties::getProperty));
  }

  public ProcessHandle worker(int number) throws IOException {
    return server("worker-" + number);
  }

  public ProcessHandle coordinator(int number) throws IOException {
    return server("coordinator-" + number);
  }

  /** Where a worker keeps its cache. */
  public Path workerDir(int number) {
    return dir.resolve("worker-" + number);
  }

  /** All that the command has printed so far. */
  public String output() {
    return process.output();
  }

  private ProcessHandle server(String name) throws IOException {
    long pid = Long.parseLong(Files.readString(dir.resolve(name + ".pid")).strip());
    // Looking among descendants keeps a recycled pid from naming a stranger's process.
    return process
        .process()
        .descendants()
        .filter(descendant -> descendant.pid() == pid)
        .findAny()
        .orElseThrow(() -> new IOException(name + " (pid " + pid + ") is not running"));
  }

  /** Stops the cluster with SIGTERM and waits for it. */
  @Override
  public void close() {
    process.close();
  }

  /** The command's options. Whatever is not given keeps the command's default. */
  public static final class Builder {
    private final Path dir;
    private final List<String> options = new ArrayList<>();
    private final Map<String, String> environment = new HashMap<>();
    private Path home = projectHome();

    private Builder(Path dir) {
      this.dir = dir;
      // The HTTP ports take time to start, and few tests need them.
      set("coordinator.http-port", "-1").set("worker.http-port", "-1");
    }

    /** Runs another installation's command than the project's own. */
    public Builder from(Path installation) {
      home = installation;
      return this;
    }

    public Builder workers(int count) {
      return option("--workers", Integer.toString(count));
    }

    public Builder coordinators(int count) {
      return option("--coordinators", Integer.toString(count));
    }

    /** A store's URI, or {@code none}. */
    public Builder store(String uri) {
      return option("--store", uri);
    }

    public Builder set(String key, String value) {
      return option("--set", key + "=" + value);
    }

    public Builder set(Map<String, String> settings) {
      settings.forEach(this::set);
      return this;
    }

    public Builder environment(String name, String value) {
      environment.put(name, value);
      return this;
    }

    private Builder option(String name, String value) {
      options.addAll(List.of(name, value));
      return this;
    }

    /** Returns once the cluster is ready. If it fails to start, the error shows its output. */
    public LocalCluster start() throws IOException, InterruptedException {
      Path ready = dir.resolve(SPARK_PROPERTIES);
      Files.deleteIfExists(ready);
      String script = home.resolve("bin/cistern").toString();
      ProcessBuilder command = new ProcessBuilder(script, "local", "--dir", dir.toString());
      command.command().addAll(options);
      command.environment().putAll(environment);
      ChildProcess process = ChildProcess.start(command, dir.resolve("local.out"));
      process.await("cistern local", START_LIMIT, () -> Files.exists(ready));
      return new LocalCluster(dir, process);
    }
  }
}
