package dev.cistern.cli.admin;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Text in aligned columns. */
public final class Table {
  private final List<List<String>> rows = new ArrayList<>();
  private final int[] widths;

  public Table(String... headings) {
    widths = new int[headings.length];
    add(headings);
  }

  public void add(String... cells) {
    // A name must not be able to steer the terminal.
    rows.add(Stream.of(cells).map(cell -> cell.replaceAll("\\p{Cc}", " ")).toList());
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
