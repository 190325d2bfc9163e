package dev.cistern.benchmarks.workloads;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.io.Resources;
import dev.cistern.testkit.spark.Checksum;
import java.io.BufferedReader;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.util.Map;
import org.apache.spark.api.python.Py4JServer;
import org.apache.spark.api.python.PythonUtils;

/** A PySpark job that attaches to the warm Spark JVM. Python's start-up is off the clock. */
final class PythonJob {
  private PythonJob() {}

  static Checksum partitionBy(Job job) throws Exception {
    Py4JServer gateway = job.untimed(() -> new Py4JServer(job.context().getConf()));
    gateway.start();
    Process python = job.untimed(() -> start(gateway, job.scaled(4_000_000)));
    try (BufferedReader output = python.inputReader(UTF_8)) {
      job.untimed(() -> nextLine(output));
      python.getOutputStream().close();
      return new Checksum(
          Long.parseLong(nextLine(output)), Long.parseUnsignedLong(nextLine(output)));
    } finally {
      python.destroy();
      gateway.shutdown();
    }
  }

  private static Process start(Py4JServer gateway, long pairs) throws IOException {
    String script =
        Resources.toString(Resources.getResource(PythonJob.class, "partition_by.py"), UTF_8);
    String interpreter = requireNonNullElse(System.getenv("PYSPARK_PYTHON"), "python3");
    ProcessBuilder command = new ProcessBuilder(interpreter, "-c", script, Long.toString(pairs));
    Map<String, String> environment = command.environment();
    environment.put("PYTHONPATH", PythonUtils.sparkPythonPath());
    environment.put("PYSPARK_GATEWAY_PORT", Integer.toString(gateway.getListeningPort()));
    environment.put("PYSPARK_GATEWAY_SECRET", gateway.secret());
    return command.redirectError(Redirect.INHERIT).start();
  }

  private static String nextLine(BufferedReader output) throws IOException {
    String line = output.readLine();
    if (line == null) {
      throw new IOException("Python ended without an answer");
    }
    return line;
  }
}
