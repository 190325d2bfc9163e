package dev.cistern.core.settings;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One key that users can set.
 *
 * @param defaultText the default as a user would write it, or null if there is none
 * @param parser throws {@link IllegalArgumentException} saying what it expected
 * @param secret whether the value must stay out of messages, and away from other processes
 */
public record Setting<T>(
    String key,
    @Nullable String defaultText,
    String description,
    Function<String, T> parser,
    boolean secret) {

  public static Setting<String> text(String key, @Nullable String defaultText, String description) {
    return new Setting<>(key, defaultText, description, Function.identity(), false);
  }

  public static Setting<String> secret(String key, String description) {
    return new Setting<>(key, null, description, Function.identity(), true);
  }

  public static Setting<Boolean> flag(String key, boolean defaultValue, String description) {
    return text(key, Boolean.toString(defaultValue), description).map(Values::flag);
  }

  public static Setting<Integer> integer(
      String key, int defaultValue, int min, int max, String description) {
    return text(key, Integer.toString(defaultValue), description)
        .map(text -> Values.integer(text, min, max));
  }

  /** A number of bytes, such as {@code 5GiB} or {@code 5g}, between two sizes written likewise. */
  public static Setting<Long> size(
      String key, @Nullable String defaultText, String min, String max, String description) {
    return text(key, defaultText, description).map(text -> Values.size(text, min, max));
  }

  /** A ceiling that is off until it is set. {@code unlimited} reads as the largest long. */
  public static Setting<Long> limit(Setting<? extends Number> amount) {
    return text(amount.key(), "unlimited", amount.description())
        .map(
            text ->
                text.equalsIgnoreCase("unlimited")
                    ? Long.MAX_VALUE
                    : amount.parser().apply(text).longValue());
  }

  /** A duration of at least {@code min}, such as {@code 30s}. */
  public static Setting<Duration> duration(
      String key, String defaultText, String min, String description) {
    return text(key, defaultText, description).map(text -> Values.duration(text, min));
  }

  /** Comma-separated items, at least one. */
  public static <E> Setting<List<E>> list(
      String key, @Nullable String defaultText, String description, Function<String, E> item) {
    return text(key, defaultText, description).map(text -> split(text, item));
  }

  /** Reads one value, such as an option's, with the usual messages. Blank means the default. */
  public T parse(String text) {
    return Settings.of(Map.of(key, text)).get(this);
  }

  public <R> Setting<R> map(Function<T, R> conversion) {
    return new Setting<>(key, defaultText, description, parser.andThen(conversion), secret);
  }

  private static <E> List<E> split(String text, Function<String, E> item) {
    List<E> items =
        Arrays.stream(text.split(",", -1))
            .map(String::strip)
            .filter(part -> !part.isEmpty())
            .map(item)
            .toList();
    if (items.isEmpty()) {
      throw new IllegalArgumentException("expected at least one item");
    }
    return items;
  }
}
