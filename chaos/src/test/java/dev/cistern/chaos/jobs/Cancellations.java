package dev.cistern.chaos.jobs;

import static java.util.Objects.requireNonNull;

import dev.cistern.chaos.driver.Job;
import java.io.File;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.concurrent.Semaphore;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.commons.lang3.reflect.MethodUtils;
import org.apache.spark.HashPartitioner;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaFutureAction;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.sql.SparkSession;

/**
 * Cancels one job in mid-write and one in mid-read, again and again, and says what the JVM then
 * holds.
 */
public record Cancellations(int rounds) implements Job<Cancellations.Usage> {
  /** Pools start threads on demand, up to a limit. A leak would add at least two for each round. */
  public static final int POOLED_THREADS = 8;

  private static final int MIDWAY = 10_000;
  private static final Semaphore ARRIVALS = new Semaphore(0);

  /** What the JVM holds once its tasks have ended. */
  public record Usage(long threads, long sockets, long lentBytes, long taskMemory)
      implements Serializable {}

  @Override
  public Usage run(SparkSession spark) throws Exception {
    JavaPairRDD<Long, byte[]> input = Records.generate(spark, 0, 2, 12_000, 1024);
    JavaPairRDD<Long, byte[]> written = input.partitionBy(new HashPartitioner(2));
    written.count();
    for (int round = 0; round < rounds; round++) {
      cancelMidway(stalling(input).partitionBy(new HashPartitioner(2)));
      cancelMidway(stalling(written));
    }
    // Calls that were under way hold their buffers until they are answered.
    for (int tries = 0; tries < 600 && lentBytes() + taskMemory() > 0; tries++) {
      Thread.sleep(50);
    }
    long threads =
        Thread.getAllStackTraces().keySet().stream()
            .filter(thread -> thread.getName().startsWith("cistern"))
            .count();
    return new Usage(threads, sockets(), lentBytes(), taskMemory());
  }

  private static JavaPairRDD<Long, byte[]> stalling(JavaPairRDD<Long, byte[]> records) {
    int[] seen = {0};
    return records.filter(
        record -> {
          if (++seen[0] == MIDWAY) {
            ARRIVALS.release();
            while (!TaskContext.get().isInterrupted()) {
              Thread.sleep(1);
            }
          }
          return true;
        });
  }

  private static void cancelMidway(JavaPairRDD<Long, byte[]> records) throws InterruptedException {
    JavaFutureAction<Long> job = records.countAsync();
    ARRIVALS.acquire(2);
    job.cancel(true);
  }

  private static long taskMemory() {
    return SparkEnv.get().memoryManager().executionMemoryUsed();
  }

  /** The shaded jar has no public way to its buffer pool. */
  private static long lentBytes() throws ReflectiveOperationException {
    Object holder = SparkEnv.get().shuffleManager();
    for (String field : List.of("executor", "client", "system", "pool")) {
      holder = FieldUtils.readField(holder, field, true);
    }
    return (long) MethodUtils.invokeMethod(holder, "used");
  }

  private static long sockets() throws IOException {
    long sockets = 0;
    for (File descriptor : requireNonNull(new File("/proc/self/fd").listFiles())) {
      try {
        sockets +=
            Files.readSymbolicLink(descriptor.toPath()).toString().startsWith("socket:") ? 1 : 0;
      } catch (NoSuchFileException closed) {
        // The listing's own descriptor.
      }
    }
    return sockets;
  }
}
