package dev.cistern.distribution;

import static dev.cistern.distribution.support.Hosts.address;
import static dev.cistern.distribution.support.Programs.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.cistern.core.server.Parts;
import dev.cistern.distribution.support.Hosts;
import dev.cistern.distribution.support.Programs;
import dev.cistern.distribution.support.SparkJob;
import dev.cistern.distribution.support.Tarball;
import dev.cistern.testkit.spark.ChildProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** Each server listens on all addresses of its own host, on the usual ports. It needs root. */
@Tag("long")
@Timeout(1200)
class SeveralHostsIT {
  private static final int DRIVER = 1;
  private static final int COORDINATOR = 2;
  private static final int WORKER_A = 3;
  private static final int WORKER_B = 4;
  private static final String SECRET = "several hosts";

  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  Path dir;

  private final Parts parts = new Parts();
  private Hosts hosts;
  private Tarball tarball;

  @Test
  void aJobOutlivesALinkCutBeforeItsReadsAndAnotherDuringItsWrites() throws Exception {
    try (parts) {
      List<String> submit = SparkJob.submit();
      hosts = parts.add(new Hosts());
      hosts.create(WORKER_B);
      tarball = Tarball.unpackIn(dir);
      startCluster();
      SparkJob job = parts.add(SparkJob.start(hosts.on(DRIVER, withCistern(submit)), dir));

      assertThat(job.run("write")).isEqualTo("written");
      assertThat(status("--wait-offloaded"))
          .containsPattern(address(WORKER_A) + ":9471 +ready +1 ")
          .containsPattern(address(WORKER_B) + ":9471 +ready +1 ");
      hosts.cut(WORKER_A);
      assertThat(job.run("read")).isEqualTo("right");
      assertThat(job.hasResubmitted()).isFalse();

      hosts.mend(WORKER_A);
      awaitBothWorkers();
      job.begin("pause " + dir);
      await().atMost(PATIENCE).until(() -> Files.exists(dir.resolve("halfway")));
      hosts.cut(WORKER_B);
      Files.createFile(dir.resolve("resume"));
      assertThat(job.result()).isEqualTo("right");
      hosts.mend(WORKER_B);
    }
  }

  private void startCluster() throws Exception {
    Files.writeString(
        tarball.home().resolve("conf/cistern.yaml"),
        """
        coordinators: %s
        zookeeper: %<s:2181
        store: %s
        secret: %s
        coordinator.host: 0.0.0.0
        worker: {host: 0.0.0.0, disk-reserve: 64MiB}
        """
            .formatted(
                address(COORDINATOR), Files.createDirectory(dir.resolve("store")).toUri(), SECRET));
    List<String> zooKeeper =
        List.of(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-Dzookeeper.admin.enableServer=false",
            "-Dorg.slf4j.simpleLogger.log.org.apache.zookeeper=info",
            "-cp",
            tarball.home() + "/lib/*",
            "org.apache.zookeeper.server.ZooKeeperServerMain",
            "2181",
            dir.resolve("zookeeper").toString());
    start(COORDINATOR, "zookeeper", zooKeeper, "Snapshotting");

    start(
        COORDINATOR,
        "coordinator",
        tarball.command("coordinator", "--set=coordinator.advertised-host=" + address(COORDINATOR)),
        "Serving");
    for (int host : List.of(WORKER_A, WORKER_B)) {
      String name = "worker-" + host;
      String dirs = "--set=worker.dirs=" + dir.resolve(name);
      start(
          host,
          name,
          tarball.command("worker", "--set=worker.advertised-host=" + address(host), dirs),
          "Serving");
    }
    awaitBothWorkers();
  }

  private void start(int host, String name, List<String> command, String sign)
      throws IOException, InterruptedException {
    ProcessBuilder process = new ProcessBuilder(hosts.on(host, command));
    ChildProcess child = parts.add(ChildProcess.start(process, dir.resolve(name + ".log")));
    child.await(name, PATIENCE, () -> child.output().contains(sign));
  }

  private List<String> withCistern(List<String> submit) {
    return Programs.with(
        submit,
        "--driver-class-path=" + tarball.home().resolve("clients/cistern-spark.jar"),
        "--conf=spark.driver.host=" + address(DRIVER),
        "--conf=spark.shuffle.manager=dev.cistern.spark.CisternShuffleManager",
        "--conf=spark.cistern.coordinators=" + address(COORDINATOR),
        "--conf=spark.cistern.secret=" + SECRET);
  }

  private void awaitBothWorkers() {
    await()
        .atMost(PATIENCE)
        .untilAsserted(() -> assertThat(status()).containsPattern("(?s) ready .* ready "));
  }

  private String status(String... options) throws IOException, InterruptedException {
    return Programs.run(hosts.on(DRIVER, Programs.with(tarball.command("status"), options)))
        .succeeded();
  }
}
