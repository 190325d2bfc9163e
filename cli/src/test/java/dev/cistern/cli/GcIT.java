package dev.cistern.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cistern.core.model.Ids;
import dev.cistern.core.segment.StoreLayout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GcIT {
  private static final Duration OLD = Duration.ofHours(3);

  private final Random random = new Random(1);

  @TempDir Path dir;

  @Test
  void deletesOnlyDeadDirectApplicationsAndOnlyWhenTold() throws Exception {
    String dead = application(StoreLayout.DIRECT);
    String live = application(StoreLayout.DIRECT);
    Path left = object(dead + "0-0/1/1-1", OLD);
    object(dead + "alive-7", OLD);
    Path oldButInUse = object(live + "0-0/1/1-1", OLD);
    object(live + "alive-180", Duration.ZERO);
    Path clusters = object(application("cistern") + "0-0/1/1-1", OLD);
    Path strangers = object(StoreLayout.DIRECT + "/notes/readme", OLD);
    String store = "--store=" + dir.resolve("store").toUri();

    assertThat(Run.cistern(dir, "gc", store).succeeded())
        .containsPattern(dead + " +2 +2.0 KiB +3 h ago +dead")
        .containsPattern(live + " +2 +2.0 KiB +\\d+ min ago +recent")
        .contains("1 of 2 dead", "--delete");
    assertThat(Run.cistern(dir, "gc", store, "--delete", "--older-than=4h").succeeded())
        .contains("0 of 2 deleted");
    assertThat(left).exists();

    assertThat(Run.cistern(dir, "gc", store, "--delete").succeeded()).contains("1 of 2 deleted");
    assertThat(dir.resolve("store").resolve(dead)).doesNotExist();
    assertThat(oldButInUse).exists();
    assertThat(clusters).exists();
    assertThat(strangers).exists();
  }

  @Test
  void aMissingFolderIsNotTakenForAnEmptyStore() throws Exception {
    Path missing = dir.resolve("misspelt");

    Run.cistern(dir, "gc", "--store=" + missing.toUri()).failedWith("misspelt");
    assertThat(missing).doesNotExist();
  }

  private String application(String cluster) {
    return cluster + "/" + Ids.text(Ids.newApplication(random)) + "/";
  }

  private Path object(String key, Duration age) throws IOException {
    Path file = dir.resolve("store").resolve(key);
    Files.createDirectories(file.getParent());
    Files.write(file, new byte[1024]);
    return Files.setLastModifiedTime(file, FileTime.from(Instant.now().minus(age)));
  }
}
