package dev.cistern.cli.admin;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Text in aligned columns. */
public final class Table {
  private final List<List<String>> rows = new ArrayList<>();
  private final int[] widths;

  public Table(String... headings) {
    widths = new int[headings.length];
    add(headings);
  }

  public static String size(long bytes) {
    if (bytes < 1024) {
      return bytes + " B";
    }
    int power = (63 - Long.numberOfLeadingZeros(bytes)) / 10;
    return String.format(
        Locale.ROOT, "%.1f %ciB", bytes / Math.pow(1024, power), "KMGTPE".charAt(power - 1));
  }

  public void add(String... cells) {
    rows.add(List.of(cells));
    for (int column = 0; column < cells.length; column++) {
      widths[column] = Math.max(widths[column], cells[column].length());
    }
  }

  public String format() {
    StringBuilder text = new StringBuilder();
    for (List<String> row : rows) {
      for (int column = 0; column < row.size() - 1; column++) {
        String cell = row.get(column);
        text.append(cell).append(" ".repeat(widths[column] - cell.length() + 2));
      }
      text.append(row.get(row.size() - 1)).append(System.lineSeparator());
    }
    return text.toString();
  }
}
