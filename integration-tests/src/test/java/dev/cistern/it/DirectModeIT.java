package dev.cistern.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.cistern.core.store.StoredObject;
import dev.cistern.it.support.Command;
import dev.cistern.it.support.Driver;
import dev.cistern.it.support.Fixtures;
import dev.cistern.it.support.Fixtures.StoreKind;
import dev.cistern.it.support.Folders;
import dev.cistern.it.support.Shuffle;
import dev.cistern.it.support.Spark;
import dev.cistern.it.support.TestStore;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@ExtendWith(Fixtures.Resolver.class)
final class DirectModeIT {
  private final Fixtures fixtures;

  DirectModeIT(Fixtures fixtures) {
    this.fixtures = fixtures;
  }

  @Test
  void aFolderOutlivesEveryExecutor() throws Exception {
    loseEveryExecutor(StoreKind.FOLDER);
  }

  @Tag("long")
  @ParameterizedTest
  @EnumSource(names = {"MINIO", "HDFS"})
  void aRemoteStoreOutlivesEveryExecutor(StoreKind kind) throws Exception {
    loseEveryExecutor(kind);
  }

  @ParameterizedTest
  @EnumSource
  void aReleaseAndTheApplicationsEndLeaveNothing(StoreKind kind) throws Exception {
    TestStore store = fixtures.newStore(kind);
    Map<String, String> properties = store.directMode();
    properties.putAll(Spark.WITH_CLEANER);
    try (Spark spark = Spark.local(properties)) {
      Shuffle kept = Shuffle.noise(spark, 4, 4, 4).runMapStage();
      List<StoredObject> ofKept = store.objects();
      Shuffle released = Shuffle.noise(spark, 2, 4, 4).runMapStage();
      assertThat(store.objects()).hasSizeGreaterThan(ofKept.size());

      released.release();
      await()
          .atMost(Duration.ofMinutes(1))
          .untilAsserted(() -> assertThat(store.objects()).hasSameElementsAs(ofKept));
      kept.assertRightAnswer();
      assertThat(spark.runs().maps()).hasSize(8);
    }
    assertThat(store.objects()).isEmpty();
  }

  /** The attempt is large enough to have put a segment into the store before it fails. */
  @Test
  void aFailedAttemptCountsForNothingAndLeavesNothing() throws Exception {
    TestStore store = fixtures.newStore(StoreKind.MINIO);
    Map<String, String> properties = store.directMode();
    properties.putAll(Spark.WITH_RETRIES);
    long before = fixtures.minio().traffic().bytesReceived();
    try (Spark spark = Spark.local(properties)) {
      Shuffle.noiseWhoseFirstMapFailsOnce(spark, 96, 1, 4).runMapStage().assertRightAnswer();

      assertThat(spark.runs().maps()).containsExactly(0, 0);
      await()
          .atMost(Duration.ofMinutes(1))
          .untilAsserted(() -> assertThat(slotsIn(store)).hasSize(1));
      assertThat(fixtures.minio().traffic().bytesReceived() - before)
          .isGreaterThan(store.bytes() + (16 << 20));
    }
  }

  @Test
  void gcDeletesWhatAKilledDriverLeftOnlyWhenItIsOldAndWhenTold() throws Exception {
    TestStore store = fixtures.newStore(StoreKind.FOLDER);
    String uri = store.settings().get("store");
    List<String> list = List.of("gc", "--store", uri);
    List<String> delete = List.of("gc", "--store", uri, "--delete");
    Driver.start(4, store.directMode()).close();
    assertThat(Command.cistern(delete)).contains("0 of 1 deleted");

    Path root = Path.of(URI.create(uri));
    FileTime yesterday = FileTime.from(Instant.now().minus(Duration.ofDays(1)));
    for (File file : Folders.contents(root)) {
      Files.setLastModifiedTime(file.toPath(), yesterday);
    }
    assertThat(Command.cistern(list)).contains("1 of 1 dead");
    assertThat(store.bytes()).isGreaterThan(4 << 20);

    assertThat(Command.cistern(delete)).contains("1 of 1 deleted");
    assertThat(Folders.contents(root)).isEmpty();
  }

  /** Each attempt has a slot of its own, which is a folder of segments. */
  private static Set<Path> slotsIn(TestStore store) throws IOException {
    return store.objects().stream()
        .filter(object -> object.length() > 0)
        .map(object -> Path.of(object.key()).getParent())
        .collect(Collectors.toSet());
  }

  private void loseEveryExecutor(StoreKind kind) throws Exception {
    TestStore store = fixtures.newStore(kind);
    try (Spark spark = Spark.withExecutors(store.directMode())) {
      Shuffle shuffle = Shuffle.noise(spark, 16, 8, 8).runMapStage();
      assertThat(store.bytes()).isGreaterThan(16 << 20);
      spark.killExecutors();

      shuffle.assertRightAnswerWithNoRerun();
    }
  }
}
