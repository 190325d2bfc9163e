package dev.cistern.chaos.faults;

import dev.cistern.chaos.driver.Outcome;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What has happened so far. Each event also goes to standard error. Thread-safe. */
public final class Tally {
  private final Map<Kind, Integer> faults = new EnumMap<>(Kind.class);
  private final Map<String, Jobs> jobs = new TreeMap<>();
  private final List<String> failures = new ArrayList<>();
  private int underway;
  private int overlapping;

  private record Jobs(int count, int withReruns, int maps, int reruns) {
    Jobs plus(Jobs other) {
      return new Jobs(
          count + other.count,
          withReruns + other.withReruns,
          maps + other.maps,
          reruns + other.reruns);
    }
  }

  synchronized void begin(Fault fault) {
    faults.merge(fault.kind(), 1, Integer::sum);
    if (underway++ > 0) {
      overlapping++;
    }
    log(
        "Fault %d: %s, %s, %d ms"
            .formatted(faults(), fault.kind(), fault.machine(), fault.outage().toMillis()));
  }

  synchronized void end(Fault fault) {
    underway--;
    if (!fault.outage().isZero()) {
      log(fault.machine() + " is back");
    }
  }

  public synchronized void rightAnswer(String job, Outcome<?> outcome) {
    int reruns = outcome.reruns().size();
    jobs.merge(job, new Jobs(1, Math.min(reruns, 1), outcome.maps(), reruns), Jobs::plus);
    log("%s: right, with %d map tasks rerun".formatted(job, reruns));
  }

  public synchronized void fail(String what, Exception cause) {
    failures.add(what + ": " + cause.getMessage());
    log("FAILED: " + what);
  }

  public synchronized boolean isClean() {
    return failures.isEmpty();
  }

  synchronized int faults() {
    return faults.values().stream().mapToInt(Integer::intValue).sum();
  }

  public synchronized void print(PrintStream out) {
    out.println("| Fault | Count |\n|---|--:|");
    faults.forEach((kind, count) -> out.printf("| %s | %d |%n", kind.label, count));
    out.printf("| All | %d |%n| Of those, during another fault | %d |%n%n", faults(), overlapping);
    out.println(
        "| Job | Right answers | With reruns | Map tasks | Map tasks rerun |\n|---|--:|--:|--:|--:|");
    jobs.forEach((name, row) -> print(out, name, row));
    print(out, "All", jobs.values().stream().reduce(new Jobs(0, 0, 0, 0), Jobs::plus));
    out.println();
    failures.forEach(failure -> out.println("FAILED: " + failure));
  }

  private static void print(PrintStream out, String name, Jobs row) {
    out.printf(
        "| %s | %d | %d | %d | %d |%n", name, row.count, row.withReruns, row.maps, row.reruns);
  }

  private static void log(String event) {
    System.err.printf("%1$tT.%1$tL %2$s%n", System.currentTimeMillis(), event);
  }
}
