package dev.cistern.core.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cistern.core.wire.Interval;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

final class RangesTest {
  @Property(seed = "1", tries = 300)
  void theCoveredPrefixEndsBeforeTheFirstGap(@ForAll long seed) {
    Random random = new Random(seed);
    List<Interval> intervals =
        random
            .ints(random.nextInt(12), 1, 15)
            .mapToObj(first -> Ranges.interval(first, first + random.nextInt(6)))
            .toList();
    long gap =
        LongStream.iterate(1, position -> position + 1)
            .filter(
                position ->
                    intervals.stream().noneMatch(interval -> Ranges.covers(interval, position)))
            .findFirst()
            .orElseThrow();

    assertThat(Ranges.coveredPrefix(intervals)).isEqualTo(gap - 1);
  }

  @Test
  void dividesByShareAndLeavesNoRangeEmpty() {
    assertThat(Ranges.divide(10, List.of(1, 1, 1)))
        .containsExactly(Ranges.of(0, 3), Ranges.of(3, 6), Ranges.of(6, 10));
    assertThat(Ranges.divide(92, List.of(8, 1)))
        .containsExactly(Ranges.of(0, 81), Ranges.of(81, 92));
    assertThat(Ranges.divide(3, List.of(1, 8, 1)))
        .containsExactly(Ranges.of(0, 1), Ranges.of(1, 2), Ranges.of(2, 3));
  }
}
