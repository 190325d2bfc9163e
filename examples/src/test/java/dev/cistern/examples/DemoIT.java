package dev.cistern.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cistern.testkit.spark.ChildProcess;
import dev.cistern.testkit.spark.LocalCluster;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class DemoIT {
  @Test
  @Timeout(value = 5, unit = TimeUnit.MINUTES)
  void passesItsChecksAndLeavesNothingBehind(@TempDir Path dir) throws Exception {
    Path elsewhere = Files.createDirectory(dir.resolve("some folder"));
    ProcessBuilder command =
        new ProcessBuilder(LocalCluster.projectHome().resolve("bin/cistern").toString(), "demo")
            .directory(elsewhere.toFile());
    command.environment().put("CISTERN_STORE", "none");
    Set<ProcessHandle> started = new HashSet<>();

    try (ChildProcess demo = ChildProcess.start(command, dir.resolve("demo.out"))) {
      while (!demo.process().waitFor(100, TimeUnit.MILLISECONDS)) {
        demo.process().descendants().forEach(started::add);
      }

      assertThat(demo.process().exitValue()).as(demo.output()).isZero();
      assertThat(demo.output())
          .contains("ok      1,050,000 shuffled rows came back from the store")
          .contains("ok      the answer (50,000 rows) equals the built-in shuffle's")
          .contains("ok      no map task ran twice (12 runs of 12 tasks)")
          .doesNotContain("Exception");
    }
    assertThat(started).hasSizeGreaterThanOrEqualTo(4).noneMatch(ProcessHandle::isAlive);
    assertThat(elsewhere).isEmptyDirectory();
  }
}
