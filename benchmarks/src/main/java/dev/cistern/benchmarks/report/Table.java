package dev.cistern.benchmarks.report;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A Markdown table whose columns also line up in a terminal. */
final class Table {
  private final List<List<String>> rows = new ArrayList<>();

  /** The first row is the header. */
  void row(String first, Stream<String> rest) {
    rows.add(Stream.concat(Stream.of(first), rest).toList());
  }

  @Override
  public String toString() {
    StringBuilder format = new StringBuilder("|");
    StringBuilder rule = new StringBuilder("|");
    for (int column = 0; column < rows.get(0).size(); column++) {
      int width = width(column);
      format.append(column == 0 ? " %-" : " %").append(width).append("s |");
      rule.append("-".repeat(width + 1)).append(column == 0 ? "-|" : ":|");
    }
    List<String> lines = new ArrayList<>();
    rows.forEach(row -> lines.add(format.toString().formatted(row.toArray())));
    lines.add(1, rule.toString());
    return String.join("\n", lines) + "\n";
  }

  private int width(int column) {
    return rows.stream().mapToInt(row -> row.get(column).length()).max().orElseThrow();
  }
}
