package dev.cistern.core.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cistern.core.wire.Interval;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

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
}
