package dev.cistern.core.settings;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads flags, numbers, sizes and durations the way people write them. */
final class Values {
  private static final String NUMBER = "(\\d{1,18}(?:\\.\\d{1,9})?)\\s*";
  private static final Pattern SIZE = Pattern.compile(NUMBER + "(?:([kmgtp])(?:i|b|ib)?|b)?");
  private static final Pattern DURATION = Pattern.compile(NUMBER + "(ms|s|sec|m|min|h|d)");

  private Values() {}

  static boolean flag(String text) {
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "true", "yes", "on" -> true;
      case "false", "no", "off" -> false;
      default -> throw new IllegalArgumentException("expected true or false");
    };
  }

  static int integer(String text, int min, int max) {
    if (!text.matches("-?\\d{1,18}") || Long.parseLong(text) < min || Long.parseLong(text) > max) {
      throw new IllegalArgumentException("expected a whole number from " + min + " to " + max);
    }
    return Integer.parseInt(text);
  }

  static long size(String text, String min, String max) {
    BigDecimal bytes = bytes(text);
    if (bytes.compareTo(bytes(min)) < 0 || bytes.compareTo(bytes(max)) > 0) {
      throw new IllegalArgumentException("expected a size from " + min + " to " + max);
    }
    return bytes.longValue();
  }

  static Duration duration(String text, String min) {
    BigDecimal millis = millis(text);
    if (millis.compareTo(millis(min)) < 0 || millis.compareTo(millis("365d")) > 0) {
      throw new IllegalArgumentException("expected a duration from " + min + " to 365d");
    }
    return Duration.ofMillis(millis.longValue());
  }

  private static BigDecimal bytes(String text) {
    Matcher size = match(SIZE, text, "expected a size such as 512MiB or 5g");
    int power = size.group(2) == null ? 0 : "kmgtp".indexOf(size.group(2)) + 1;
    return new BigDecimal(size.group(1)).multiply(BigDecimal.valueOf(1024).pow(power));
  }

  private static BigDecimal millis(String text) {
    Matcher duration = match(DURATION, text, "expected a duration such as 500ms, 30s or 5m");
    long unit =
        switch (duration.group(2)) {
          case "ms" -> 1;
          case "s", "sec" -> 1_000;
          case "m", "min" -> 60_000;
          case "h" -> 3_600_000;
          default -> 86_400_000;
        };
    return new BigDecimal(duration.group(1)).multiply(BigDecimal.valueOf(unit));
  }

  private static Matcher match(Pattern pattern, String text, String expectation) {
    Matcher matcher = pattern.matcher(text.toLowerCase(Locale.ROOT));
    if (!matcher.matches()) {
      throw new IllegalArgumentException(expectation);
    }
    return matcher;
  }
}
