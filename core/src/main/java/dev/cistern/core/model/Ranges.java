package dev.cistern.core.model;

import dev.cistern.core.wire.Interval;
import dev.cistern.core.wire.Range;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;

/** Arithmetic on ranges of partitions or producers, and on intervals of a log. */
public final class Ranges {
  public static final int MAX_PARTITIONS = 1 << 20;
  public static final Range ALL = of(0, Integer.MAX_VALUE);

  private Ranges() {}

  public static Range of(int start, int end) {
    return Range.newBuilder().setStart(start).setEnd(end).build();
  }

  public static boolean contains(Range range, int value) {
    return value >= range.getStart() && value < range.getEnd();
  }

  public static boolean overlap(Range one, Range other) {
    return Math.max(one.getStart(), other.getStart()) < Math.min(one.getEnd(), other.getEnd());
  }

  public static Interval interval(long first, long last) {
    return Interval.newBuilder().setFirst(first).setLast(last).build();
  }

  public static boolean covers(Interval interval, long position) {
    return position >= interval.getFirst() && position <= interval.getLast();
  }

  /** The highest position such that the intervals together cover it and all below it. */
  public static long coveredPrefix(Collection<Interval> intervals) {
    long covered = 0;
    for (Interval next :
        intervals.stream().sorted(Comparator.comparingLong(Interval::getFirst)).toList()) {
      if (covers(next, covered + 1)) {
        covered = next.getLast();
      }
    }
    return covered;
  }

  /** {@code first-last}, which is also the name of the segment that holds the interval. */
  public static String text(Interval interval) {
    return interval.getFirst() + "-" + interval.getLast();
  }

  /** Cuts 0 to {@code size} into a range for each share: one element, and its part of the rest. */
  public static List<Range> divide(int size, List<Integer> shares) {
    long total = shares.stream().mapToLong(Integer::longValue).sum();
    List<Range> ranges = new ArrayList<>();
    long dealt = 0;
    int start = 0;
    for (int share : shares) {
      dealt += share;
      int end = ranges.size() + 1 + (int) ((size - shares.size()) * dealt / total);
      ranges.add(of(start, end));
      start = end;
    }
    return ranges;
  }
}
