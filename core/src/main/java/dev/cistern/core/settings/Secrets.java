package dev.cistern.core.settings;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Fetches secrets that are kept out of the configuration itself. */
final class Secrets {
  private static final String FILE = "file:";
  private static final String ENVIRONMENT = "env:";
  private static final int MAX_BYTES = 64 << 10;

  private Secrets() {}

  /** The secret that the text refers to, or else the text. */
  static String resolve(String text) {
    if (text.startsWith(FILE)) {
      String file = text.substring(FILE.length());
      return present(read(file), "the file " + file + " is empty");
    }
    if (text.startsWith(ENVIRONMENT)) {
      String name = text.substring(ENVIRONMENT.length());
      return present(System.getenv(name), "the environment variable " + name + " is not set");
    }
    return text;
  }

  private static String read(String file) {
    try (InputStream in = Files.newInputStream(Path.of(file))) {
      byte[] bytes = in.readNBytes(MAX_BYTES + 1);
      if (bytes.length > MAX_BYTES) {
        throw new IllegalArgumentException("the file " + file + " is larger than 64 KiB");
      }
      return new String(bytes, UTF_8).replaceFirst("^\\uFEFF", "");
    } catch (IOException e) {
      throw new IllegalArgumentException("cannot read the file " + file + " (" + e + ")", e);
    }
  }

  private static String present(@Nullable String secret, String complaint) {
    if (secret == null || secret.isBlank()) {
      throw new IllegalArgumentException(complaint);
    }
    return secret.strip();
  }
}
