package dev.cistern.testkit.spark;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** A process that logs to a file and ends, with all that it started, no later than this JVM. */
public final class ChildProcess implements AutoCloseable {
  private static final int STOP_SECONDS = 30;
  private static final int SHOWN_CHARACTERS = 6000;

  private final Process process;
  private final Path log;

  private ChildProcess(ProcessBuilder command, Path log) throws IOException {
    Files.createDirectories(log.toAbsolutePath().getParent());
    command.environment().put("AWS_EC2_METADATA_DISABLED", "true");
    this.process = command.start();
    this.log = log;
    Runtime.getRuntime().addShutdownHook(new Thread(this::close));
  }

  /** Starts a process whose whole output goes to {@code log}. */
  public static ChildProcess start(ProcessBuilder command, Path log) throws IOException {
    return new ChildProcess(command.redirectErrorStream(true).redirectOutput(log.toFile()), log);
  }

  /** Starts a process whose standard output the caller reads. Its errors go to {@code log}. */
  public static ChildProcess startPiped(ProcessBuilder command, Path log) throws IOException {
    return new ChildProcess(command.redirectError(Redirect.appendTo(log.toFile())), log);
  }

  public Process process() {
    return process;
  }

  public String output() {
    try {
      return new String(Files.readAllBytes(log), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Waits for {@code ready}. If the process dies or time runs out, stops it and shows its log. */
  public void await(String what, Duration limit, BooleanSupplier ready)
      throws IOException, InterruptedException {
    long deadline = System.nanoTime() + limit.toNanos();
    while (!ready.getAsBoolean()) {
      if (process.waitFor(20, TimeUnit.MILLISECONDS)) {
        throw failure(what + " exited with status " + process.exitValue());
      }
      if (System.nanoTime() - deadline > 0) {
        close();
        throw failure(what + " was not ready after " + limit.toSeconds() + " s");
      }
    }
  }

  /** An exception that carries the end of the log. */
  public IOException failure(String problem) {
    String output = output();
    String end = output.substring(Math.max(0, output.length() - SHOWN_CHARACTERS));
    return new IOException(problem + ". The end of " + log + ":\n" + end);
  }

  /** Sends SIGTERM and waits, then kills whatever is left. */
  @Override
  public void close() {
    if (!process.isAlive()) {
      return;
    }
    List<ProcessHandle> descendants = process.descendants().toList();
    // Through the handle, which leaves the pipes open for what the process prints as it stops.
    process.toHandle().destroy();
    process.onExit().completeOnTimeout(process, STOP_SECONDS, TimeUnit.SECONDS).join();
    descendants.forEach(ProcessHandle::destroyForcibly);
    process.destroyForcibly().onExit().join();
  }
}
