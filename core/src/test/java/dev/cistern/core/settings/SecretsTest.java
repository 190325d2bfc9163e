package dev.cistern.core.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class SecretsTest {
  @TempDir Path folder;

  @Test
  void comesFromAFileWithoutItsMarkAndLineEnd() throws IOException {
    assertThat(secret("file:" + Files.writeString(folder.resolve("s"), "\uFEFFhush\r\n")))
        .isEqualTo("hush");
  }

  @Test
  void comesFromTheEnvironment() {
    assertThat(secret("env:PATH")).isEqualTo(System.getenv("PATH"));
  }

  @Test
  void oneThatIsMissingIsNeverTakenForTheSecretItself() throws IOException {
    Path empty = Files.writeString(folder.resolve("empty"), "\n");
    assertThatThrownBy(() -> secret("file:" + empty)).hasMessageContaining("is empty");
    assertThatThrownBy(() -> secret("file:" + folder.resolve("absent")))
        .hasMessageContaining("cannot read");
    assertThatThrownBy(() -> secret("env:CISTERN_NO_SUCH_VARIABLE"))
        .hasMessageContaining("not set");
  }

  private static String secret(String text) {
    Settings settings = Settings.of(Map.of("secret", text));
    settings.check(List.of(ClusterSettings.SECRET));
    return settings.get(ClusterSettings.SECRET);
  }
}
