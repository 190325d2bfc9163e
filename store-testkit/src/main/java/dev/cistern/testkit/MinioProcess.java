package dev.cistern.testkit;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** MinIO as a child process. */
final class MinioProcess implements MinioServer {
  private final Path program;
  private final Path folder;
  private final Path log;
  private final int port;
  private @Nullable Process process;

  MinioProcess(Path program, Path folder, int port) {
    this.program = program;
    this.folder = folder;
    this.log = folder.resolve("minio.log");
    this.port = port;
  }

  /** The {@code minio} on the PATH, or else conda-forge's if micromamba can install it. */
  static Optional<Path> findProgram() throws IOException {
    Optional<Path> onPath = Processes.onPath("minio");
    Optional<Path> micromamba = Processes.onPath("micromamba");
    return onPath.isPresent() || micromamba.isEmpty()
        ? onPath
        : Optional.of(installOnce(micromamba.get()));
  }

  @Override
  public void start(Processes.Probe ready) throws IOException {
    Path data = folder.resolve("data");
    // MinIO takes each folder of its drive for a bucket.
    Files.createDirectories(data.resolve(Minio.BUCKET));
    ProcessBuilder command =
        new ProcessBuilder(
            program.toString(),
            "server",
            "--quiet",
            "--address=" + Processes.LOOPBACK + ":" + port,
            "--certs-dir=" + folder.resolve("certs"),
            data.toString());
    command.environment().keySet().removeIf(name -> name.startsWith("MINIO_"));
    command.environment().putAll(Minio.ENVIRONMENT);
    process = Processes.start(command, log);
    Processes.await("MinIO", process, log, ready);
  }

  @Override
  public void signal(String name) throws IOException {
    if (process == null) {
      throw new IllegalStateException("MinIO is not running");
    }
    Processes.run(Duration.ofMinutes(1), log, "sh", "-c", "kill -" + name + " " + process.pid());
  }

  @Override
  public void kill() {
    if (process != null) {
      Processes.kill(process);
      process = null;
    }
  }

  @Override
  public void close() {
    kill();
  }

  private static synchronized Path installOnce(Path micromamba) throws IOException {
    String caches = System.getenv().getOrDefault("XDG_CACHE_HOME", "");
    Path cache =
        (caches.isEmpty() ? Path.of(System.getProperty("user.home"), ".cache") : Path.of(caches))
            .resolve("cistern");
    Files.createDirectories(cache);
    Path prefix = cache.resolve("minio");
    Path program = prefix.resolve("bin/minio");
    Path finished = prefix.resolve("installed");
    try (FileChannel lockFile =
            FileChannel.open(
                cache.resolve("minio.lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        FileLock otherBuildsWait = lockFile.lock()) {
      if (!Files.exists(finished) || !Files.isExecutable(program)) {
        Processes.run(
            Duration.ofMinutes(10),
            cache.resolve("minio-install.log"),
            micromamba.toString(),
            "create",
            "--yes",
            "--prefix=" + prefix,
            "--override-channels",
            "--channel=conda-forge",
            "minio-server");
        Files.writeString(finished, "");
      }
    }
    return program;
  }
}
