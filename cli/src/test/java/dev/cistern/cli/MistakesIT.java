package dev.cistern.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cistern.cli.config.ConfigFile;
import dev.cistern.testkit.Minio;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MistakesIT {
  @TempDir Path dir;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          local --set worker.memroy=1g             | Did you mean worker.memory?
          local --set worker.host=0.0.0.0          | worker.host cannot be set
          local --workers 0                        | for --workers: expected a whole number from 1
          local --workers 1 --store ftp://host/dir | for store: expected none, or a URI
          worker --config missing.yaml             | missing.yaml: there is no such file
          worker --set worker.heap=lots            | 'lots' for worker.heap
          coordinator --set store=none             | secret is not set
          gc --store none --older-than 1m          | for --older-than: expected a duration from 5m
          statsu                                   | statsu
          """)
  void endsWithOneMessage(String arguments, String message) throws Exception {
    Run.cistern(dir, arguments.split(" ")).failedWith(message);
  }

  @Test
  void aPortInUseNamesItsSetting() throws Exception {
    try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      String port = Integer.toString(taken.getLocalPort());

      Run.cistern(dir, "local", "--workers=1", "--set=worker.port=" + port)
          .failedWith("worker-1", port, "worker.port");
      Run.cistern(dir, "local", "--workers=1", "--set=coordinator.http-port=" + port)
          .failedWith("coordinator-1", port, "coordinator.http-port");
    }
    assertThat(dir.resolve("cistern-local")).isDirectoryNotContaining("glob:**.{pid,properties}");
  }

  @Test
  void anUnreachableCoordinatorNamesItsSetting() throws Exception {
    try (Socket notListening = new Socket()) {
      notListening.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      String address = "127.0.0.1:" + notListening.getLocalPort();

      Run.cistern(dir, "status", "--set=secret=s", "--set=coordinators=" + address)
          .failedWith(address, "setting coordinators");
    }
  }

  @Test
  void aMissingBucketNamesItsSetting() throws Exception {
    try (Minio minio = Minio.start(dir.resolve("minio"))) {
      for (String command : new String[] {"local", "gc"}) {
        ProcessBuilder cistern = Run.command(dir, command, "--store=s3://no-such-bucket/x");
        minio
            .settings()
            .forEach((key, value) -> cistern.command().add("--set=" + key + "=" + value));

        Run.of(cistern).failedWith("no-such-bucket", "store");
      }
      ProcessBuilder doctor = Run.command(dir, "doctor", "--config=doctor.yaml");
      Files.writeString(dir.resolve("doctor.yaml"), ConfigFile.format(minio.settings()));
      doctor.environment().put("CISTERN_SECRET", "s");
      assertThat(Run.of(doctor).succeeded()).containsPattern("ok +store delete");
      doctor.environment().put("CISTERN_STORE", "s3://no-such-bucket/x");
      assertThat(Run.of(doctor).output()).containsPattern("failed +store .*no-such-bucket");
    }
  }

  @Test
  void theScriptFindsItsHomeThroughLinks() throws Exception {
    Path folder = Files.createDirectory(dir.resolve("my tools"));
    Files.createSymbolicLink(folder.resolve("first link"), Run.script());
    Path link = Files.createSymbolicLink(dir.resolve("second"), Path.of("my tools/first link"));

    assertThat(
            Run.of(new ProcessBuilder(link.toString(), "-h").directory(folder.toFile()))
                .succeeded())
        .contains("local", "coordinator", "worker", "status", "gc", "demo");
  }
}
