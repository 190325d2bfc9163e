package dev.cistern.spark.shim;

import dev.cistern.core.settings.SettingException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.package$;

/**
 * A release line of Spark. Kept apart from {@link SparkShim}, which links only on supported ones.
 */
public record SparkVersion(int major, int minor) {
  private static final SparkVersion OLDEST = new SparkVersion(3, 5);
  private static final SparkVersion NEWEST = new SparkVersion(4, 3);
  private static final Pattern LINE = Pattern.compile("(\\d{1,4})\\.(\\d{1,4})");

  /** The version in this JVM, or a {@link SettingException} if it is not supported. */
  public static SparkVersion running() {
    return supported(package$.MODULE$.SPARK_VERSION());
  }

  static SparkVersion supported(String text) {
    Matcher line = LINE.matcher(text);
    if (line.lookingAt()) {
      var version =
          new SparkVersion(Integer.parseInt(line.group(1)), Integer.parseInt(line.group(2)));
      if (version.isAtLeast(OLDEST) && NEWEST.isAtLeast(version)) {
        return version;
      }
    }
    throw new SettingException(
        "This Cistern jar supports Spark %s to %s, but this is Spark %s. Use a matching release, or unset spark.shuffle.manager."
            .formatted(OLDEST, NEWEST, text));
  }

  boolean isAtLeast(SparkVersion other) {
    return major == other.major ? minor >= other.minor : major > other.major;
  }

  @Override
  public String toString() {
    return major + "." + minor;
  }
}
