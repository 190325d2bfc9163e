package dev.cistern.load;

import java.util.concurrent.Callable;
import java.util.function.LongSupplier;

/** What moving some bytes took: on the clock, and of the server's processor time. */
record Cost(long bytes, long wallNanos, long cpuNanos) {
  /** One round of writing some bytes and reading them back. */
  record Round(Cost push, Cost read) {}

  /** The work returns how many bytes it moved. */
  static Cost of(LongSupplier serverCpuNanos, Callable<Long> work) throws Exception {
    long cpu = serverCpuNanos.getAsLong();
    long start = System.nanoTime();
    long bytes = work.call();
    return new Cost(bytes, System.nanoTime() - start, serverCpuNanos.getAsLong() - cpu);
  }

  double megabytesPerSecond() {
    return bytes * 1e3 / wallNanos;
  }

  double megabytesPerCoreSecond() {
    return bytes * 1e3 / cpuNanos;
  }
}
