package dev.cistern.cli.config;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.dataformat.yaml.YAMLFactory;
import com.fasterxml.jackson.dataformat.yaml.YAMLGenerator;
import com.fasterxml.jackson.dataformat.yaml.YAMLParser;
import dev.cistern.core.settings.SettingException;
import java.io.IOException;
import java.io.Reader;
import java.io.StringWriter;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.reader.UnicodeReader;

/**
 * A YAML file as text values under dotted keys. It reads tokens and builds no tree, which would
 * turn a secret such as {@code 0123} into a number.
 */
public final class ConfigFile {
  private final Path file;
  private final YAMLParser parser;
  private final Map<String, String> values = new TreeMap<>();

  private ConfigFile(Path file, YAMLParser parser) {
    this.file = file;
    this.parser = parser;
  }

  /** Lists are joined by commas. A key without a value maps to the empty string. */
  public static Map<String, String> read(Path file) {
    try (Reader reader = new UnicodeReader(Files.newInputStream(file));
        YAMLParser parser = new YAMLFactory().createParser(reader)) {
      return new ConfigFile(file, parser).readDocuments();
    } catch (IOException e) {
      throw new SettingException(
          "Cannot read the configuration file " + file + ": " + reason(e) + ".", e);
    }
  }

  /** The text of a file that holds these values. */
  public static String format(Map<String, String> values) throws IOException {
    StringWriter text = new StringWriter();
    YAMLFactory yaml =
        YAMLFactory.builder()
            .disable(YAMLGenerator.Feature.WRITE_DOC_START_MARKER)
            .disable(YAMLGenerator.Feature.SPLIT_LINES)
            .build();
    try (JsonGenerator generator = yaml.createGenerator(text)) {
      generator.writeStartObject();
      for (Map.Entry<String, String> entry : new TreeMap<>(values).entrySet()) {
        generator.writeStringField(entry.getKey(), entry.getValue());
      }
      generator.writeEndObject();
    }
    return text.toString();
  }

  private Map<String, String> readDocuments() throws IOException {
    while (parser.nextToken() != null) {
      if (parser.isExpectedStartObjectToken()) {
        readSection("");
      } else if (!parser.currentToken().isScalarValue() || !scalar().isEmpty()) {
        throw mistake("expected 'key: value', with a space after the colon");
      }
    }
    return values;
  }

  private void readSection(String prefix) throws IOException {
    while (parser.nextToken() == JsonToken.FIELD_NAME) {
      String key = prefix + parser.currentName();
      if (parser.nextToken() == JsonToken.START_OBJECT) {
        readSection(key + ".");
      } else if (values.containsKey(key)) {
        throw mistake(key + " is set twice");
      } else {
        values.put(key, parser.isExpectedStartArrayToken() ? readList(key) : scalar());
      }
    }
  }

  private String readList(String key) throws IOException {
    List<String> items = new ArrayList<>();
    while (parser.nextToken() != JsonToken.END_ARRAY) {
      if (!parser.currentToken().isScalarValue() || scalar().contains(",")) {
        throw mistake("each item of " + key + " must be a plain value without a comma");
      }
      items.add(scalar());
    }
    return String.join(",", items);
  }

  private String scalar() throws IOException {
    if (parser.isCurrentAlias()) {
      throw mistake("aliases are not supported; quote a value that starts with *");
    }
    return parser.hasToken(JsonToken.VALUE_NULL) ? "" : parser.getText();
  }

  private SettingException mistake(String problem) {
    return new SettingException(
        "%s, line %d: %s.".formatted(file, parser.currentTokenLocation().getLineNr(), problem));
  }

  private static String reason(IOException error) {
    if (error instanceof NoSuchFileException) {
      return "there is no such file";
    }
    if (error instanceof AccessDeniedException) {
      return "permission denied";
    }
    if (ExceptionUtils.getRootCause(error) instanceof CharacterCodingException) {
      return "it is not UTF-8 text";
    }
    // The parser's own message quotes the line, which may hold a secret.
    if (error.getCause() instanceof MarkedYAMLException yaml) {
      return "line " + (yaml.getProblemMark().getLine() + 1) + ": " + yaml.getProblem();
    }
    return error instanceof JsonProcessingException syntax
        ? syntax.getOriginalMessage()
        : String.valueOf(error.getMessage());
  }
}
