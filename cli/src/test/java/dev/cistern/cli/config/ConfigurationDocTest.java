package dev.cistern.cli.config;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.mapping;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cistern.core.settings.Setting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Generates the tables of docs/configuration.md, each between a pair of comments. */
class ConfigurationDocTest {
  private static final Path PAGE = Path.of("../docs/configuration.md");
  private static final Pattern TABLE =
      Pattern.compile("(?s)<!-- generated: (\\w+) -->\n.*?<!-- end -->");

  @Test
  void theTablesAreCurrent() throws IOException {
    Map<String, String> rows =
        KnownSettings.all().stream()
            .collect(
                groupingBy(
                    ConfigurationDocTest::section, mapping(ConfigurationDocTest::row, joining())));
    String page = Files.readString(PAGE);
    assertThat(TABLE.matcher(page).results().map(table -> table.group(1)))
        .containsExactlyInAnyOrderElementsOf(rows.keySet());

    String current =
        TABLE
            .matcher(page)
            .replaceAll(
                table ->
                    Matcher.quoteReplacement(
                        """
                        <!-- generated: %s -->
                        | Key | Default | Meaning |
                        |---|---|---|
                        %s<!-- end -->\
                        """
                            .formatted(table.group(1), rows.get(table.group(1)))));
    if (Boolean.getBoolean("docs.update")) {
      Files.writeString(PAGE, current);
    }
    assertThat(PAGE)
        .content()
        .as(
            "Run: mvn -pl cli -am test -Dtest=ConfigurationDocTest -Dsurefire.failIfNoSpecifiedTests=false -Ddocs.update=true")
        .isEqualTo(current);
  }

  private static String section(Setting<?> setting) {
    int dot = setting.key().indexOf('.');
    return dot < 0 ? "cluster" : setting.key().substring(0, dot);
  }

  private static String row(Setting<?> setting) {
    return "| `%s` | %s | %s%s |\n"
        .formatted(
            setting.key(),
            setting.defaultText() == null ? "" : "`" + setting.defaultText() + "`",
            setting.description(),
            setting.secret() ? " *Secret.*" : "");
  }
}
