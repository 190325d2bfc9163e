package dev.cistern.benchmarks.driver;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.cistern.benchmarks.workloads.Job;
import dev.cistern.testkit.spark.Checksum;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintStream;
import java.util.Map;
import java.util.Optional;

/** Messages between the harness and a Spark JVM, one JSON line each, over its standard streams. */
public record Messages(BufferedReader input, PrintStream output) {
  private static final ObjectMapper JSON = new ObjectMapper();

  /** Sets messages apart from what a profiler or the JVM prints. */
  private static final String MARK = "message: ";

  @JsonTypeInfo(use = JsonTypeInfo.Id.CLASS)
  sealed interface Message {}

  record Start(Map<String, String> settings) implements Message {}

  /** With {@code pause}, {@link Signal#PAUSED} precedes the last stage, until it is sent back. */
  public record Run(String workload, Job.Sizes sizes, boolean floor, boolean pause)
      implements Message {}

  /**
   * How a run went.
   *
   * @param readSeconds the time in stages that read a shuffle and write none
   * @param localFiles whether any shuffle data lay in Spark's own folders afterwards
   */
  public record Outcome(
      Checksum answer,
      double seconds,
      double readSeconds,
      long bytesWritten,
      int failedTasks,
      String manager,
      boolean localFiles)
      implements Message {}

  enum Signal implements Message {
    PAUSED,
    RELEASE,
    DONE
  }

  void send(Message message) throws IOException {
    output.println(MARK + JSON.writerFor(Message.class).writeValueAsString(message));
    output.flush();
  }

  /** Empty once the other side has ended. Lines that are not messages go to standard error. */
  Optional<Message> receive() throws IOException {
    for (String line = input.readLine(); line != null; line = input.readLine()) {
      if (line.startsWith(MARK)) {
        return Optional.of(JSON.readValue(line.substring(MARK.length()), Message.class));
      }
      System.err.println(line);
    }
    return Optional.empty();
  }
}
