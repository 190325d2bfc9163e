package dev.cistern.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.File;
import java.io.IOException;
import java.net.ConnectException;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.SocketTimeoutException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MinioTest {
  @TempDir Path temp;

  @Test
  void pausesResumesDiesAndRestartsOnTheSamePort() throws IOException {
    try (Minio minio = Minio.start(temp)) {
      minio.pause();
      assertThatThrownBy(() -> health(minio, 300)).isInstanceOf(SocketTimeoutException.class);
      minio.resume();
      assertThat(health(minio, 60_000)).isEqualTo(200);
      minio.kill();
      assertThatThrownBy(() -> health(minio, 60_000)).isInstanceOf(ConnectException.class);
      minio.restart();
      assertThat(health(minio, 60_000)).isEqualTo(200);
    }
  }

  @ParameterizedTest
  @CsvSource({"false, TestAbortedException", "true, IllegalStateException"})
  void withNoWayToRunItSkipsExceptInCi(String ci, String exception) throws Exception {
    String withoutTestcontainers =
        Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator, -1))
            .filter(jar -> !jar.matches(".*(testcontainers|docker-java).*"))
            .collect(Collectors.joining(File.pathSeparator));
    ProcessBuilder command =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-cp",
            withoutTestcontainers,
            Starter.class.getName(),
            temp.toString());
    command.environment().put("PATH", temp.toString());
    command.environment().put("CI", ci);
    Path log = temp.resolve("log");
    assertThat(Processes.start(command, log).waitFor()).isEqualTo(1);
    assertThat(Files.readString(log)).contains(exception + ": This needs MinIO");
  }

  private static int health(Minio minio, int timeoutMillis) throws IOException {
    HttpURLConnection request =
        (HttpURLConnection)
            minio.endpoint().resolve("/minio/health/live").toURL().openConnection(Proxy.NO_PROXY);
    request.setReadTimeout(timeoutMillis);
    return request.getResponseCode();
  }

  static final class Starter {
    private Starter() {}

    public static void main(String[] args) throws IOException {
      Minio.start(Path.of(args[0])).close();
    }
  }
}
