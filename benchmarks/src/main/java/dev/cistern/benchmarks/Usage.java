package dev.cistern.benchmarks;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;

/** What processes and folders use. Memory comes from Linux's /proc. */
final class Usage {
  private Usage() {}

  static double cpuSeconds(List<ProcessHandle> processes) {
    return processes.stream()
        .mapToDouble(
            process -> process.info().totalCpuDuration().orElse(Duration.ZERO).toNanos() / 1e9)
        .sum();
  }

  static void resetPeakMemory(List<ProcessHandle> processes) throws IOException {
    for (ProcessHandle process : processes) {
      Files.writeString(proc(process, "clear_refs"), "5");
    }
  }

  static long peakMemory(List<ProcessHandle> processes) throws IOException {
    long bytes = 0;
    for (ProcessHandle process : processes) {
      for (String line : Files.readAllLines(proc(process, "status"))) {
        if (line.startsWith("VmHWM:")) {
          bytes += 1024 * Long.parseLong(line.replaceAll("\\D", ""));
        }
      }
    }
    return bytes;
  }

  static long diskBytes(List<Path> folders) {
    return folders.stream().map(Path::toFile).mapToLong(Usage::diskBytes).sum();
  }

  /** Unlike a walk with {@link Files}, this tolerates files that vanish meanwhile. */
  private static long diskBytes(File file) {
    File[] children = file.listFiles();
    return children == null
        ? file.length()
        : Arrays.stream(children).mapToLong(Usage::diskBytes).sum();
  }

  private static Path proc(ProcessHandle process, String file) {
    return Path.of("/proc", Long.toString(process.pid()), file);
  }
}
