package dev.cistern.benchmarks.systems;

import static java.util.Objects.requireNonNull;

import dev.cistern.benchmarks.driver.Jvms;
import dev.cistern.testkit.spark.ChildProcess;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The Celeborn 0.7 at {@code CELEBORN_HOME}: a master, and a worker for each copy of the data. */
final class Celeborn implements Shuffle {
  private static final String LOOPBACK = "127.0.0.1";

  /** At its defaults the client sleeps through much of a job. */
  private static final Map<String, String> TUNING =
      Map.of(
          "celeborn.client.push.limit.inFlight.sleepInterval", "1ms",
          "celeborn.client.push.takeTaskWaitInterval", "1ms",
          "celeborn.client.chunk.prefetch.enabled", "true",
          "celeborn.client.spark.shuffle.fallback.policy", "NEVER",
          "celeborn.client.spark.push.dynamicWriteMode.enabled", "true");

  /** Those that Celeborn's start scripts give. */
  private static final List<String> SERVER_OPTIONS =
      List.of(
          "-Dio.netty.tryReflectionSetAccessible=true",
          "-Dio.netty.allocator.type=pooled",
          "--add-opens=java.base/jdk.internal.misc=ALL-UNNAMED");

  private final Path home = Path.of(requireNonNull(System.getenv("CELEBORN_HOME")));
  private final Setup setup;
  private final Map<String, String> settings = new HashMap<>(TUNING);
  private final List<String> jars = new ArrayList<>();
  private final List<Path> dataDirs = new ArrayList<>();
  private final List<ChildProcess> workers = new ArrayList<>();
  private final ChildProcess master;

  Celeborn(Setup setup, ExternalStore store, int copies) throws IOException, InterruptedException {
    this.setup = setup;
    addJars("spark", "celeborn-client-spark-3-shaded_2.12-*.jar");
    String port = freePort();
    settings.put("celeborn.master.host", LOOPBACK);
    settings.put("celeborn.master.port", port);
    settings.put("celeborn.master.endpoints", LOOPBACK + ":" + port);
    settings.put("celeborn.client.push.replicate.enabled", Boolean.toString(copies > 1));
    // Released data would otherwise stay for minutes, and be deleted during another system's run.
    settings.put("celeborn.client.shuffle.expired.checkInterval", "1s");
    boolean onDisk = store.equals(ExternalStore.NONE);
    settings.put("celeborn.storage.availableTypes", onDisk ? "SSD" : "S3");
    if (!onDisk) {
      useS3(store);
    }

    master = start("master", "Master", "master", List.of("-Xmx1g"), Map.of());
    // The same as a Cistern worker gets for 1 GiB of buffers.
    List<String> options =
        new ArrayList<>(List.of("-Xmx1g", "-XX:MaxDirectMemorySize=1280m", "-XX:+UseParallelGC"));
    options.addAll(setup.workerOptions());
    for (int number = 1; number <= copies; number++) {
      String name = "worker-" + number;
      // A worker learns of releases from heartbeats, which it sends at a quarter of this timeout.
      Map<String, String> own =
          new HashMap<>(Map.of("celeborn.master.heartbeat.worker.timeout", "4s"));
      if (onDisk) {
        Path data = Files.createDirectories(setup.dir().resolve(name));
        own.put("celeborn.worker.storage.dirs", data + ":disktype=SSD");
        dataDirs.add(data);
      }
      workers.add(start("worker", "Worker", name, options, own));
    }
  }

  private void useS3(ExternalStore store) throws IOException {
    Map.of(
            "s3.region", "celeborn.storage.s3.endpoint.region",
            "s3.endpoint", "celeborn.hadoop.fs.s3a.endpoint",
            "s3.access-key", "celeborn.hadoop.fs.s3a.access.key",
            "s3.secret-key", "celeborn.hadoop.fs.s3a.secret.key")
        .forEach(
            (ours, theirs) -> settings.put(theirs, requireNonNull(store.settings().get(ours))));
    settings.put("celeborn.storage.s3.dir", store.uri().replaceFirst("^s3:", "s3a:"));
    settings.put("celeborn.worker.storage.storagePolicy.createFilePolicy", "S3");
    settings.put("celeborn.hadoop.fs.s3a.path.style.access", "true");
    settings.put(
        "celeborn.hadoop.fs.s3a.aws.credentials.provider",
        "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider");
    // Its readers go to S3 themselves, through the same Hadoop connector as its workers.
    addJars("worker-jars", "{hadoop-,aws-java-,httpclient-,httpcore-,joda-,jmespath-}*.jar");
  }

  private ChildProcess start(
      String role, String mainClass, String name, List<String> options, Map<String, String> own)
      throws IOException, InterruptedException {
    Map<String, String> all = new HashMap<>(settings);
    all.put("celeborn." + role + ".http.host", LOOPBACK);
    all.put("celeborn." + role + ".http.port", freePort());
    all.putAll(own);
    all.putAll(setup.celebornSettings());
    List<String> allOptions = new ArrayList<>(SERVER_OPTIONS);
    all.forEach((key, value) -> allOptions.add("-D" + key + "=" + value));
    allOptions.addAll(options);
    ProcessBuilder command =
        Jvms.command(
            allOptions,
            List.of(home.resolve(role + "-jars").resolve("*").toString()),
            "org.apache.celeborn.service.deploy." + role + "." + mainClass);
    command.environment().put("CELEBORN_LOCAL_IP", LOOPBACK);
    command.environment().put("CELEBORN_LOCAL_HOSTNAME", LOOPBACK);
    // Keeps the installed copy's own configuration out.
    command.environment().put("CELEBORN_CONF_DIR", setup.dir().toString());
    ChildProcess server = ChildProcess.start(command, setup.dir().resolve(name + ".log"));
    server.await(
        "Celeborn's " + name,
        Duration.ofMinutes(2),
        () -> server.output().contains(mainClass + " started."));
    return server;
  }

  private void addJars(String folder, String glob) throws IOException {
    int before = jars.size();
    try (DirectoryStream<Path> found = Files.newDirectoryStream(home.resolve(folder), glob)) {
      found.forEach(jar -> jars.add(jar.toString()));
    }
    if (jars.size() == before) {
      throw new IOException("CELEBORN_HOME has no " + folder + "/" + glob);
    }
  }

  private static String freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return Integer.toString(socket.getLocalPort());
    }
  }

  @Override
  public Map<String, String> sparkSettings() {
    Map<String, String> spark = new HashMap<>();
    spark.put(MANAGER, "org.apache.spark.shuffle.celeborn.SparkShuffleManager");
    spark.put("spark.sql.adaptive.localShuffleReader.enabled", "false");
    settings.forEach((key, value) -> spark.put("spark." + key, value));
    setup.celebornSettings().forEach((key, value) -> spark.put("spark." + key, value));
    return spark;
  }

  @Override
  public List<String> jars() {
    return jars;
  }

  @Override
  public List<ProcessHandle> workers() {
    return workers.stream().map(worker -> worker.process().toHandle()).toList();
  }

  @Override
  public List<ProcessHandle> coordinators() {
    return List.of(master.process().toHandle());
  }

  @Override
  public List<Path> dataDirs() {
    return dataDirs;
  }

  @Override
  public void close() {
    workers.forEach(ChildProcess::close);
    master.close();
  }
}
