package dev.cistern.benchmarks.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class ReportTest {
  private final Results results = new Results();

  @Test
  void showsMediansWithTheirSpread() {
    add("odd", "ours", 9, 1, 2);
    add("even", "ours", 4, 1, 2, 10);

    assertThat(lines("ours"))
        .containsSubsequence(
            "| odd | 2.00 (1.00-9.00) |", "| even | 3.00 (1.00-10.00) |", "| total | 5.00 |");
  }

  @Test
  void comparesByGeometricMeanAndByTotal() {
    add("win", "ours", 1);
    add("win", "peer", 8);
    add("loss", "ours", 6);
    add("loss", "peer", 3);

    assertThat(lines("peer", "ours"))
        .containsSubsequence(
            "| win | 8.00 |", "| loss | 0.50 |", "| geometric mean | 2.00 |", "| total | 1.57 |");
  }

  @Test
  void leavesOutWhatOnlyOneSystemRan() {
    add("both", "ours", 1);
    add("both", "peer", 3);
    add("one", "ours", 50);

    assertThat(lines("ours", "peer"))
        .containsSubsequence(
            "| total | 51.00 | - |",
            "| one | - |",
            "| geometric mean | 3.00 |",
            "| total | 3.00 |");
  }

  @Test
  void showsEachCostInItsColumn() {
    results.add(
        "job",
        "ours",
        new Sample(9, 1, 2, 3, 4, 5_000_000, 6_000_000, new StoreRequests(7, 8, 20)));

    assertThat(lines("ours"))
        .containsSubsequence(
            "| run | read s | Spark CPU s | worker CPU s | service CPU s | worker peak MB | written MB | PUTs | GETs | requests |",
            "| job on ours | 1.00 | 2.00 | 3.00 | 4.00 | 5 | 6.0 | 7 | 8 | 20 |");
  }

  private void add(String workload, String system, double... seconds) {
    for (double time : seconds) {
      results.add(workload, system, new Sample(time, 0, 0, 0, 0, 0, 0, StoreRequests.NONE));
    }
  }

  private List<String> lines(String... systems) {
    return new Report(results, List.of(systems), "ours")
        .toString()
        .replaceAll(" +", " ")
        .lines()
        .toList();
  }
}
