package dev.cistern.benchmarks;

import com.google.common.base.Stopwatch;
import dev.cistern.benchmarks.report.StoreRequests;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;

/**
 * Waits, off the clock, until a system's work can no longer slow the next run. It polls, since the
 * systems are seen only from outside. When a wait runs out it warns and goes on.
 */
final class Settling {
  private static final Duration LIMIT = Duration.ofSeconds(60);
  private static final long NEGLIGIBLE_BYTES = 1 << 20;
  private static final double IDLE_CORES = 0.1;

  private Settling() {}

  static void awaitDeletion(List<Path> folders, long emptyBytes) throws InterruptedException {
    Stopwatch waited = Stopwatch.createStarted();
    while (Usage.diskBytes(folders) > emptyBytes + NEGLIGIBLE_BYTES) {
      if (givesUp(waited, "released data is still in " + folders)) {
        return;
      }
      Thread.sleep(100);
    }
  }

  /** Waits until the processes and the store are idle for a while, then flushes dirty pages. */
  static void awaitIdle(
      List<ProcessHandle> processes, Supplier<StoreRequests> requests, Duration silence)
      throws IOException, InterruptedException {
    Stopwatch waited = Stopwatch.createStarted();
    boolean idle;
    do {
      double cpu = Usage.cpuSeconds(processes);
      StoreRequests served = requests.get();
      Thread.sleep(silence.toMillis());
      idle =
          Usage.cpuSeconds(processes) - cpu <= IDLE_CORES * silence.toMillis() / 1e3
              && requests.get().equals(served);
    } while (!idle && !givesUp(waited, "the system is still busy"));
    new ProcessBuilder("sync").inheritIO().start().waitFor();
  }

  private static boolean givesUp(Stopwatch waited, String problem) {
    boolean late = waited.elapsed().compareTo(LIMIT) > 0;
    if (late) {
      System.err.println("Warning: " + problem + " after " + LIMIT.toSeconds() + " s.");
    }
    return late;
  }
}
