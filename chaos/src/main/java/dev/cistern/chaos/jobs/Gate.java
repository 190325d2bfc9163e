package dev.cistern.chaos.jobs;

import static java.util.Objects.requireNonNull;

import dev.cistern.chaos.cluster.Waiting;
import java.io.File;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;

/** Holds a job or its tasks until the harness opens it. The two JVMs meet in a folder. */
public record Gate(File folder) implements Serializable {
  /** Holds nobody. */
  public static final Gate OPEN = new Gate(new File(""));

  private static final String OPENED = "opened";

  public static Gate in(Path dir) throws IOException {
    return new Gate(Files.createTempDirectory(dir, "gate").toFile());
  }

  /** Called by the job. */
  public void pass() throws IOException {
    while (!equals(OPEN) && !new File(folder, OPENED).exists()) {
      Files.writeString(folder.toPath().resolve("thread-" + Thread.currentThread().getId()), "");
      LockSupport.parkNanos(20_000_000);
    }
  }

  /** Returns once that many of the job's threads are held, and fails if the job ends instead. */
  public void awaitHeld(int threads, Future<?> job) {
    Waiting.forThe("job to reach its gate")
        .until(
            () -> {
              if (job.isDone()) {
                throw new IllegalStateException("The job ended before its gate: " + job.get());
              }
              return requireNonNull(folder.list()).length >= threads;
            });
  }

  public void open() throws IOException {
    Files.createFile(folder.toPath().resolve(OPENED));
  }
}
