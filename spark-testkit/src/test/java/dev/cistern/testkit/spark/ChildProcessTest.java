package dev.cistern.testkit.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ChildProcessTest {
  @TempDir Path dir;

  @Test
  void showsTheOutputOfAProcessThatDiesBeforeItIsReady() throws IOException {
    ChildProcess child = shell("echo port in use >&2; exit 3");

    assertThatThrownBy(() -> child.await("server", Duration.ofMinutes(1), () -> false))
        .hasMessageContainingAll("server exited with status 3", "port in use");
  }

  @Test
  void stopsAProcessThatIsNeverReady() throws IOException {
    ChildProcess child = shell("exec sleep 600");

    assertThatThrownBy(() -> child.await("server", Duration.ZERO, () -> false))
        .hasMessageContaining("server was not ready");
    assertThat(child.process().isAlive()).isFalse();
  }

  @Test
  void letsAProcessCleanUpWhenClosed() throws Exception {
    ChildProcess child =
        shell("trap 'echo stopped; exit' TERM; echo up; while :; do sleep 0.05; done");
    child.await("server", Duration.ofMinutes(1), () -> child.output().contains("up"));

    child.close();

    assertThat(child.output()).contains("stopped");
  }

  private ChildProcess shell(String script) throws IOException {
    return ChildProcess.start(new ProcessBuilder("sh", "-c", script), dir.resolve("log"));
  }
}
