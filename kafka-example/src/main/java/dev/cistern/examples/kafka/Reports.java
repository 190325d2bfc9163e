package dev.cistern.examples.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.SparkContext;

/** One file for each batch, which appears whole or not at all. */
final class Reports {
  private Reports() {}

  /** A batch that runs again after a restart keeps its first report. */
  static void save(String folder, long batch, List<String> lines, SparkContext context)
      throws IOException {
    Path report = new Path(folder, batch + ".txt");
    Path draft = new Path(folder, "." + batch + ".draft");
    FileSystem files = report.getFileSystem(context.hadoopConfiguration());
    if (files.exists(report)) {
      return;
    }
    try (OutputStream out = files.create(draft)) {
      for (String line : lines.stream().sorted().toList()) {
        out.write((line + "\n").getBytes(UTF_8));
      }
    }
    if (!files.rename(draft, report)) {
      throw new IOException("Cannot rename " + draft + " to " + report);
    }
  }
}
