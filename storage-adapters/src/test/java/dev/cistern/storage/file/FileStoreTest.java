package dev.cistern.storage.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cistern.core.settings.SettingException;
import dev.cistern.core.settings.Settings;
import dev.cistern.core.store.Content;
import dev.cistern.core.store.Store;
import dev.cistern.core.store.Stores;
import dev.cistern.testkit.Contents;
import dev.cistern.testkit.StoreContract;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FileStoreTest extends StoreContract {
  @TempDir Path temp;

  @Override
  protected Store openEmptyStore() throws IOException {
    return open("file://" + root());
  }

  @Override
  protected int racingRounds() {
    return 200;
  }

  @Test
  void leavesNoEmptyFolder() throws IOException {
    putSmall("a/b/c/x", "a/d/y", "e/f/g/z");
    store().delete(List.of("a/b/c/x"));
    assertThat(root().resolve("a/b")).doesNotExist();
    store().delete(List.of("a/d/y"));
    store().deletePrefix("e/f/");
    assertThat(root()).isEmptyDirectory();
  }

  @Test
  void anInterruptedWriteLeavesNoFileOrFolder() {
    Content interrupting =
        Contents.withStepAt(5, new byte[10], () -> Thread.currentThread().interrupt());
    assertThatIOException().isThrownBy(() -> store().put("a/b/x", interrupting));
    assertThat(Thread.interrupted()).isTrue();
    assertThat(root()).isEmptyDirectory();
  }

  @Test
  void whatACrashedWriterLeftIsNotListedButGoesWithThePrefix() throws IOException {
    Files.writeString(Files.createDirectories(root().resolve("a/b")).resolve("~upload-1"), "half");
    assertThat(keys("a/")).isEmpty();
    store().deletePrefix("a/");
    assertThat(root()).isEmptyDirectory();
  }

  @Test
  void doesNotListWhatNfsKeepsOfADeletedFile() throws IOException {
    putSmall("a/x");
    Files.writeString(root().resolve("a/.nfs00000000004c2a1b00000007"), "old");
    assertThat(keys("a/")).containsExactly("a/x");
  }

  @Test
  void aRootThatHasGoneIsAnErrorAndIsNotRecreated() throws IOException {
    putSmall("a/x");
    Files.move(root(), temp.resolve("unmounted"));
    List<ThrowingCallable> calls =
        List.of(
            () -> putSmall("a/y"),
            () -> store().check(),
            () -> Contents.read(store(), "a/x", 0, 1),
            () -> store().list("a/"),
            () -> store().delete(List.of("a/x")),
            () -> store().deletePrefix("a/"));
    for (ThrowingCallable call : calls) {
      assertThatThrownBy(call)
          .isExactlyInstanceOf(IOException.class)
          .hasMessageContaining("missing");
    }
    assertThat(root()).doesNotExist();
  }

  @Test
  void aReaderDoesNotCreateTheRoot() throws IOException {
    try (Store reader = open("file://" + temp.resolve("elsewhere"))) {
      assertThatIOException().isThrownBy(() -> reader.list("a/")).withMessageContaining("missing");
    }
    assertThat(temp.resolve("elsewhere")).doesNotExist();
  }

  @Test
  void deletingAPrefixFollowsNoLink() throws IOException {
    Path outside = Files.createDirectory(temp.resolve("outside"));
    Path precious = Files.writeString(outside.resolve("precious"), "keep");
    putSmall("a/x");
    Files.createSymbolicLink(root().resolve("a/link"), outside);
    store().deletePrefix("a/");
    assertThat(precious).exists();
    assertThat(root()).isEmptyDirectory();
  }

  @Test
  void theRootMayBeBehindALink() throws IOException {
    Path link = Files.createSymbolicLink(temp.resolve("link"), root());
    try (Store linked = open("file://" + link + "/below")) {
      linked.put("x", Contents.of(new byte[1]));
    }
    assertThat(keys("below/")).containsExactly("below/x");
  }

  @Test
  void checkNamesAFileThatIsInTheWay() throws IOException {
    Path file = Files.createFile(temp.resolve("file"));
    try (Store blocked = open("file://" + file + "/below")) {
      assertThatThrownBy(blocked::check)
          .isInstanceOf(SettingException.class)
          .hasMessageContainingAll(file + " is not a folder", "spark.cistern.store");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"file://tmp/dir", "file:dir", "file:///dir?x", "file:///dir#x"})
  void refusesAMalformedUri(String uri) {
    assertThatThrownBy(() -> open(uri))
        .isInstanceOf(SettingException.class)
        .hasMessageContainingAll(uri, "spark.cistern.store", "file:///dir");
  }

  private Path root() {
    return temp.resolve("the store");
  }

  private static Store open(String uri) throws IOException {
    return Stores.open(new Settings("spark.cistern.", Map.of("store", uri))).orElseThrow();
  }
}
