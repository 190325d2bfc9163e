package dev.cistern.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.cistern.it.support.Fixtures;
import dev.cistern.it.support.Folders;
import dev.cistern.testkit.spark.ChildProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Spark's bundled Python examples, unchanged, print the same with Cistern as without. */
@ExtendWith(Fixtures.Resolver.class)
final class SparkSubmitIT {
  private static final String SPARK_HOME = System.getenv("SPARK_HOME");
  private static final Pattern REMOTE_READ = Pattern.compile("\"Remote Bytes Read\":[1-9]");

  private final Random random = new Random(1);
  private final Fixtures fixtures;

  SparkSubmitIT(Fixtures fixtures) {
    this.fixtures = fixtures;
  }

  @BeforeAll
  static void needsADistribution() {
    String missing = "Set SPARK_HOME to a Spark 3.5 distribution";
    assumeTrue(SPARK_HOME != null || Boolean.parseBoolean(System.getenv("CI")), missing);
    assertThat(SPARK_HOME).as(missing).isNotNull();
  }

  @Tag("long")
  @Test
  void wordcount() throws Exception {
    Outputs outputs =
        submit(
            "wordcount.py",
            Stream.generate(() -> "w" + random.nextInt(500) + " w" + random.nextInt(50))
                .limit(20_000));

    assertThat(outputs.cistern())
        .hasSize(500)
        .containsExactlyInAnyOrderElementsOf(outputs.builtIn());
  }

  @Tag("long")
  @Test
  void sort() throws Exception {
    Outputs outputs = submit("sort.py", random.ints(20_000).mapToObj(Integer::toString));

    assertThat(outputs.cistern()).hasSize(20_000).isEqualTo(outputs.builtIn());
  }

  /** No page has more than two links to it, so that no sum of ranks depends on their order. */
  @Test
  void pagerank() throws Exception {
    Stream<String> links =
        IntStream.range(0, 500)
            .boxed()
            .flatMap(
                page -> Stream.of((page + 1) % 500 + " " + page, random.nextInt(500) + " " + page));
    Outputs outputs = submit("pagerank.py", links, "2");

    assertThat(outputs.cistern())
        .containsExactlyInAnyOrderElementsOf(outputs.builtIn())
        .filteredOn(line -> line.contains("has rank"))
        .hasSize(500);
  }

  private record Outputs(List<String> builtIn, List<String> cistern) {}

  private Outputs submit(String script, Stream<String> lines, String... arguments)
      throws Exception {
    Path dir = Fixtures.newFolder(script);
    Path input = Files.write(dir.resolve("input.txt"), lines.toList());
    List<String> job =
        new ArrayList<>(
            List.of(
                "--conf",
                "spark.sql.files.openCostInBytes=1",
                Path.of(SPARK_HOME, "examples/src/main/python", script).toString(),
                input.toString()));
    Collections.addAll(job, arguments);
    Path properties = fixtures.cluster().local().dir().resolve("spark.properties");
    try (Submission builtIn =
            Submission.start(
                dir.resolve("built-in"), Files.createFile(dir.resolve("empty.properties")), job);
        Submission cistern = Submission.start(dir.resolve("cistern"), properties, job)) {
      Outputs outputs = new Outputs(builtIn.output(), cistern.output());

      assertThat(cistern.mapRuns()).isGreaterThan(1).isEqualTo(builtIn.mapRuns());
      // With a local master, only Cistern has anything remote to read.
      assertThat(REMOTE_READ.matcher(builtIn.events()).find()).isFalse();
      assertThat(REMOTE_READ.matcher(cistern.events()).find()).isTrue();
      return outputs;
    }
  }

  private record Submission(ChildProcess child, Path dir) implements AutoCloseable {
    static Submission start(Path dir, Path properties, List<String> job) throws IOException {
      Path events = Files.createDirectories(dir.resolve("events"));
      ProcessBuilder command =
          new ProcessBuilder(
              Path.of(SPARK_HOME, "bin/spark-submit").toString(),
              "--master",
              "local[2]",
              "--properties-file",
              properties.toString(),
              "--driver-java-options",
              "-XX:+UseSerialGC -XX:TieredStopAtLevel=1");
      for (String setting :
          List.of(
              "spark.ui.enabled=false",
              "spark.eventLog.enabled=true",
              "spark.eventLog.dir=" + events)) {
        Collections.addAll(command.command(), "--conf", setting);
      }
      command.command().addAll(job);
      command.directory(dir.toFile()).redirectOutput(dir.resolve("stdout").toFile());
      return new Submission(ChildProcess.startPiped(command, dir.resolve("stderr")), dir);
    }

    List<String> output() throws Exception {
      if (child.process().waitFor() != 0) {
        throw child.failure("spark-submit failed");
      }
      return Files.readAllLines(dir.resolve("stdout"));
    }

    /** What Spark's event log listener wrote. */
    String events() throws IOException {
      return Files.readString(
          Folders.contents(dir.resolve("events")).stream()
              .filter(file -> !file.isHidden())
              .findFirst()
              .orElseThrow()
              .toPath());
    }

    long mapRuns() throws IOException {
      return events()
          .lines()
          .filter(event -> event.contains("\"Task Type\":\"ShuffleMapTask\""))
          .count();
    }

    @Override
    public void close() {
      child.close();
    }
  }
}
