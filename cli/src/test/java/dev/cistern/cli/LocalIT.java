package dev.cistern.cli;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.cistern.testkit.spark.ChildProcess;
import dev.cistern.testkit.spark.LocalCluster;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class LocalIT {
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  @TempDir Path dir;

  @Test
  void writesPrivateFilesRefusesASecondClusterAndStopsCleanly() throws Exception {
    Path folder = dir.resolve("a 100% odd #folder");
    List<ProcessHandle> servers;
    try (LocalCluster cluster =
        LocalCluster.in(folder)
            .coordinators(2)
            .set(Map.of("s3.access-key", "0123", "s3.secret-key", "a\\b:c"))
            .start()) {
      servers =
          List.of(
              cluster.worker(1), cluster.worker(2), cluster.coordinator(1), cluster.coordinator(2));
      Map<String, String> spark = cluster.sparkProperties();
      String jar = LocalCluster.projectHome() + "/client-spark/target/cistern-spark.jar";
      assertThat(spark)
          .containsEntry("spark.shuffle.manager", "dev.cistern.spark.CisternShuffleManager")
          .containsEntry("spark.cistern.s3.access-key", "0123")
          .containsEntry("spark.cistern.s3.secret-key", "a\\b:c");
      assertThat(spark.get("spark.driver.extraClassPath")).startsWith(jar);
      assertThat(spark.get("spark.executor.extraClassPath")).startsWith(jar);
      assertThat(spark.get("spark.cistern.coordinators")).matches("127.0.0.1:\\d+,127.0.0.1:\\d+");
      String secret = spark.get("spark.cistern.secret");
      assertThat(secret).hasSize(64);
      assertThat(cluster.output()).doesNotContain(secret);
      assertThat(filesHolding(secret, folder))
          .hasSize(8)
          .allSatisfy(
              file ->
                  assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                      .isEqualTo("rw-------"));
      assertThat(folder.resolve("store")).isDirectory();
      assertThat(cluster.workerDir(2)).isDirectory();

      Run.cistern(dir, "local", "--dir", folder.toString()).failedWith("Another", "--dir");
      assertThat(cluster.sparkProperties()).isEqualTo(spark);
      assertThat(status(cluster, "--wait-offloaded").succeeded())
          .containsPattern("Workers: 2")
          .containsPattern("127.0.0.1:\\d+ +ready");
    }
    assertThat(servers).noneMatch(ProcessHandle::isAlive);
    assertThat(folder).isDirectoryNotContaining("glob:**.{pid,properties}");
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void survivesAKilledWorkerTakesItsServersAlongAndStartsAgain() throws Exception {
    try (LocalCluster cluster =
        LocalCluster.in(dir).set("worker.heap", "200m").set("worker.memory", "128m").start()) {
      ProcessHandle killed = cluster.worker(1);
      List<String> commandLine = commandLine(killed);
      assertThat(commandLine).contains("-Xmx200m", "-XX:MaxDirectMemorySize=384m");
      killed.destroyForcibly();
      await().atMost(PATIENCE).until(() -> cluster.output().contains("worker-1 exited"));
      assertThat(dir.resolve("worker-1.pid")).doesNotExist();
      status(cluster, "--wait-offloaded", "--timeout=1s").failedWith("--timeout");

      try (ChildProcess byHand =
          ChildProcess.start(new ProcessBuilder(commandLine), dir.resolve("by-hand.log"))) {
        byHand.process().getOutputStream().close();
        await()
            .atMost(PATIENCE)
            .untilAsserted(
                () -> assertThat(status(cluster).succeeded()).containsPattern("(?s)ready.*ready"));
      }

      List<ProcessHandle> servers = List.of(cluster.worker(2), cluster.coordinator(1));
      ProcessHandle local = servers.get(0).parent().orElseThrow();
      local.destroyForcibly();
      local.onExit().get(PATIENCE.toSeconds(), SECONDS);
      for (ProcessHandle server : servers) {
        await().atMost(PATIENCE).until(() -> commandLine(server).isEmpty());
      }
    }

    try (LocalCluster again = LocalCluster.in(dir).workers(1).store("none").start()) {
      assertThat(status(again).succeeded()).contains("Epoch: 2", "Workers: 1");
      assertThat(dir.resolve("worker-2.pid")).doesNotExist();
      status(again, "--wait-offloaded").failedWith("store is none");
    }
    try (LocalCluster changed = LocalCluster.in(dir).workers(1).set("secret", "1e5").start()) {
      assertThat(changed.sparkProperties()).containsEntry("spark.cistern.secret", "1e5");
    }
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aWorkerJoinsWithTheRightSecretOnlyAndGetsItsMemoryLimits() throws Exception {
    try (LocalCluster cluster = LocalCluster.in(dir).workers(1).start()) {
      ProcessBuilder worker =
          Run.command(
              dir,
              "worker",
              "--config=cistern.yaml",
              "--set=worker.port=0",
              "--set=worker.dirs=" + dir.resolve("extra"),
              "--set=worker.memory=64MiB");
      try (ChildProcess joined = ChildProcess.start(worker, dir.resolve("extra.log"))) {
        await().atMost(PATIENCE).until(() -> status(cluster).succeeded().contains("Workers: 2"));
        assertThat(commandLine(joined.process().toHandle()))
            .contains("-Xmx1024m", "-XX:MaxDirectMemorySize=320m");
      }

      worker.environment().put("CISTERN_SECRET", "not the secret");
      Run.of(worker).failedWith("secret");
      status(cluster, "--set=secret=not the secret").failedWith("setting secret");
    }
  }

  private Run status(LocalCluster cluster, String... options) throws Exception {
    ProcessBuilder status = Run.command(dir, "status", "--config", cluster.dir() + "/cistern.yaml");
    status.command().addAll(List.of(options));
    return Run.of(status);
  }

  /** Empty once the process has ended, even if nobody has reaped it. */
  private static List<String> commandLine(ProcessHandle process) throws IOException {
    try {
      String words = Files.readString(Path.of("/proc/" + process.pid() + "/cmdline"));
      return words.replace('\0', '\n').lines().toList();
    } catch (NoSuchFileException e) {
      return List.of();
    }
  }

  private static List<Path> filesHolding(String text, Path folder) throws IOException {
    List<Path> holders = new ArrayList<>();
    try (Stream<Path> files = Files.walk(folder, 1)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        if (Files.readString(file, StandardCharsets.ISO_8859_1).contains(text)) {
          holders.add(file);
        }
      }
    }
    return holders;
  }
}
