package dev.cistern.cli.config;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cistern.core.settings.SettingException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SourcesTest {
  private final Sources sources = new Sources();

  @TempDir Path dir;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "worker.heap: 2g\nworker.dirs: /a,/b c\n",
        "worker:\n  heap: 2g\n  dirs:\n    - /a\n    - /b c\n",
        "\uFEFF# mine\r\nworker:\r\n  heap: 2g # plenty\r\nworker.dirs: [/a, '/b c']",
        "---\nworker: {heap: 2g}\nworker: {dirs: \"/a,/b c\"}\ncoordinator:\n  # port: 1\n---\n"
      })
  void spellingsAgree(String yaml) throws IOException {
    assertThat(read(yaml)).isEqualTo(Map.of("worker.heap", "2g", "worker.dirs", "/a,/b c"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"0123", "1e5", "1_000", "0x1F", "1.50", "+1", "True", "no", "12:30", "2024-01-02"})
  void scalarsKeepTheirText(String secret) throws IOException {
    assertThat(read("secret: " + secret)).isEqualTo(Map.of("secret", secret));
  }

  @ParameterizedTest
  @ValueSource(strings = {"null", "~", "a: b # c", "*é\"'\\", "two\nlines", "007"})
  void whatIsWrittenIsReadBack(String secret) throws IOException {
    assertThat(read(ConfigFile.format(Map.of("secret", secret)))).containsEntry("secret", secret);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          secret: a;secret: hunter2         | line 2: secret is set twice
          worker.heap: 1g;worker:;  heap: 2g | line 3: worker.heap is set twice
          secret: a;---;secret: hunter2     | line 3: secret is set twice
          worker:;  haep: 1g                | Unknown setting worker.haep. Did you mean worker.heap?
          worker.heap: 1,5g                 | Invalid value '1,5g' for worker.heap
          secret:hunter2                    | line 1: expected 'key: value'
          secret=hunter2                    | line 1: expected 'key: value'
          - secret: hunter2                 | line 1: expected 'key: value'
          cluster: a;secret: hunter2: b     | line 2: mapping values are not allowed
          secret: *hunter2                  | line 1: aliases are not supported
          worker.dirs: [[a]]                | line 1: each item of worker.dirs
          worker.dirs: ['a,b']              | line 1: each item of worker.dirs
          """)
  void mistakesNameTheFileAndTheCauseButNoSecret(String lines, String message) {
    assertThatThrownBy(() -> read(lines.replace(';', '\n')))
        .isInstanceOf(SettingException.class)
        .hasMessageContainingAll("cistern.yaml", message)
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void textIsUnicodeOrRefused() throws IOException {
    Path file = dir.resolve("cistern.yaml");
    assertThat(sources.file(Files.writeString(file, "\uFEFFsecret: é", UTF_16LE)))
        .containsEntry("secret", "é");
    assertThatThrownBy(() -> sources.file(Files.writeString(file, "secret: é\n", ISO_8859_1)))
        .hasMessageContaining("not UTF-8");
  }

  @Test
  void theEnvironmentGivesKnownKeysOnly() {
    assertThat(
            sources.environment(
                Map.of(
                    "CISTERN_S3_SECRET_KEY", "k",
                    "CISTERN_WORKER_OPTS", "-ea",
                    "CISTERN_SECRET", "",
                    "CISTERN_WORKER_PORT", "tcp://service:9471")))
        .isEqualTo(Map.of("s3.secret-key", "k"));
    assertThatThrownBy(() -> sources.environment(Map.of("CISTERN_WORKER_HEAP", "lots")))
        .hasMessageStartingWith("CISTERN_WORKER_HEAP: Invalid value 'lots'");
  }

  @Test
  void theShippedFileIsValidAndHasNoSecret() {
    assertThat(sources.file(Path.of("../conf/cistern.yaml")))
        .containsKey("coordinators")
        .doesNotContainKey("secret");
  }

  private Map<String, String> read(String yaml) throws IOException {
    return sources.file(Files.writeString(dir.resolve("cistern.yaml"), yaml));
  }
}
