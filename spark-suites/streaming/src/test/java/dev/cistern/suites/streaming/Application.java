package dev.cistern.suites.streaming;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cistern.testkit.spark.ChildProcess;
import dev.cistern.testkit.spark.LocalCluster;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One of the examples, whose driver is started by Spark's submit class and ended by SIGKILL. */
final class Application implements AutoCloseable {
  private static final Pattern REGISTERED = Pattern.compile("Cistern serves the shuffles of (.*)");

  private final Path dir;
  private final List<String> submit = new ArrayList<>();
  private final List<ChildProcess> drivers = new ArrayList<>();

  /** What one batch reported. */
  record Report(List<String> lines) {
    Map<String, Long> counts(String name) {
      return lines.stream()
          .map(line -> line.split(" ", -1))
          .filter(fields -> fields[0].equals(name))
          .collect(toMap(fields -> fields[1], fields -> Long.valueOf(fields[2])));
    }
  }

  Application(Path dir, Path properties, String example, String... arguments) throws IOException {
    this.dir = Files.createDirectories(dir);
    Files.createDirectories(dir.resolve("counts"));
    Path home = LocalCluster.projectHome();
    submit.addAll(
        List.of(
            "@" + home.resolve("spark-suites/jvm.options"),
            "org.apache.spark.deploy.SparkSubmit",
            "--master=local[2]",
            "--properties-file=" + properties,
            "--conf=spark.ui.enabled=false",
            "--conf=spark.local.dir=" + dir.resolve("scratch"),
            "--conf=spark.sql.shuffle.partitions=2",
            "--class=dev.cistern.examples.kafka." + example,
            home.resolve("kafka-example/target/cistern-kafka-example.jar").toString()));
    submit.addAll(List.of(arguments));
  }

  void start() throws IOException {
    String classPath =
        Files.readString(Path.of("target/driver.classpath"))
            + File.pathSeparator
            + LocalCluster.projectHome().resolve("client-spark/target/cistern-spark.jar");
    drivers.add(Jvm.start(dir, "driver-" + (drivers.size() + 1), classPath, submit));
  }

  void await(String what, BooleanSupplier condition) throws Exception {
    drivers.get(drivers.size() - 1).await(what, Duration.ofMinutes(6), condition);
  }

  /** Returns as soon as the driver has finished another map stage, so in the middle of a batch. */
  void awaitMapStage() throws Exception {
    ChildProcess driver = drivers.get(drivers.size() - 1);
    int seen = driver.output().length();
    Pattern written = Pattern.compile("ShuffleMapStage .* finished");
    await("A map stage", () -> written.matcher(driver.output()).find(seen));
  }

  void kill() {
    drivers.forEach(driver -> driver.process().destroyForcibly().onExit().join());
  }

  /** By batch. */
  NavigableMap<Long, Report> reports() {
    NavigableMap<Long, Report> reports = new TreeMap<>();
    try (var files = Files.newDirectoryStream(dir.resolve("counts"), "*.txt")) {
      for (Path file : files) {
        long batch = Long.parseLong(file.getFileName().toString().replace(".txt", ""));
        reports.put(batch, new Report(Files.readAllLines(file)));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return reports;
  }

  Map<String, Long> totals() {
    Map.Entry<Long, Report> last = reports().lastEntry();
    return last == null ? Map.of() : last.getValue().counts("total");
  }

  /** A killed driver leaves its scratch files, so any of Spark's own shuffles would show. */
  void assertEachDriverWasANewCisternApplication() throws IOException {
    assertThat(drivers.stream().flatMap(driver -> REGISTERED.matcher(driver.output()).results()))
        .map(match -> match.group(1))
        .hasSameSizeAs(drivers)
        .doesNotHaveDuplicates();
    try (Stream<Path> files = Files.walk(dir.resolve("scratch"))) {
      assertThat(files.map(file -> file.getFileName().toString()))
          .anyMatch(name -> name.startsWith("blockmgr"))
          .noneMatch(name -> name.startsWith("shuffle_"));
    }
  }

  @Override
  public void close() {
    kill();
  }
}
