package dev.cistern.console.view;

import java.util.Locale;

/** Numbers of bytes for people to read. */
public final class Sizes {
  private Sizes() {}

  public static String text(long bytes) {
    if (bytes < 1024) {
      return bytes + " B";
    }
    int power = (63 - Long.numberOfLeadingZeros(bytes)) / 10;
    return String.format(
        Locale.ROOT, "%.1f %ciB", bytes / Math.pow(1024, power), "KMGTPE".charAt(power - 1));
  }
}
