package dev.cistern.testkit;

import java.io.File;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/** Starts, awaits and ends the processes of the launchers. None outlives a JVM that shuts down. */
final class Processes {
  static final String LOOPBACK = "127.0.0.1";

  private static final Set<Process> STARTED = ConcurrentHashMap.newKeySet();

  static {
    Runtime.getRuntime().addShutdownHook(new Thread(() -> STARTED.forEach(Processes::kill)));
  }

  interface Probe {
    boolean passes() throws IOException;
  }

  private Processes() {}

  static Process start(ProcessBuilder command, Path log) throws IOException {
    Process process =
        command
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()))
            .start();
    STARTED.add(process);
    return process;
  }

  static void kill(Process process) {
    process.destroyForcibly().onExit().join();
    STARTED.remove(process);
  }

  /** Runs a command to its end, and fails with its output unless it succeeds. */
  static void run(Duration limit, Path log, String... command) throws IOException {
    Process process = start(new ProcessBuilder(command), log);
    try {
      if (!endsWithin(process, limit) || process.exitValue() != 0) {
        throw failure(String.join(" ", command) + " failed", log);
      }
    } finally {
      kill(process);
    }
  }

  /** Waits for a server, and kills it if it does not get ready. */
  static void await(String what, Process server, Path log, Probe ready) throws IOException {
    try {
      poll(what, () -> !server.isAlive() || ready.passes());
    } catch (IOException e) {
      kill(server);
      throw failure(e.toString(), log);
    }
    if (!server.isAlive()) {
      throw failure(what + " ended", log);
    }
  }

  static void poll(String what, Probe ready) throws IOException {
    long deadline = System.nanoTime() + Duration.ofMinutes(3).toNanos();
    while (!ready.passes()) {
      if (System.nanoTime() - deadline > 0) {
        throw new IOException(what + " did not get ready");
      }
      try {
        Thread.sleep(25);
      } catch (InterruptedException e) {
        throw interrupted();
      }
    }
  }

  static Optional<Path> onPath(String program) {
    return Arrays.stream(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator, -1))
        .filter(folder -> !folder.isEmpty())
        .map(folder -> Path.of(folder, program))
        .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
        .findFirst();
  }

  static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }

  static InterruptedIOException interrupted() {
    Thread.currentThread().interrupt();
    return new InterruptedIOException("Interrupted while waiting for a server");
  }

  private static boolean endsWithin(Process process, Duration limit) throws IOException {
    try {
      return process.waitFor(limit.toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      throw interrupted();
    }
  }

  private static IOException failure(String message, Path log) throws IOException {
    List<String> lines = Files.readAllLines(log);
    List<String> tail = lines.subList(Math.max(0, lines.size() - 40), lines.size());
    return new IOException(message + ". The end of " + log + ":\n" + String.join("\n", tail));
  }
}
