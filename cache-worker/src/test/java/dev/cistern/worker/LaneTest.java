package dev.cistern.worker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cistern.worker.runtime.Lane;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

final class LaneTest {
  @Test
  void takesNoMoreThreadsThanItsWidthAndGivesThemBack() {
    List<Runnable> threads = new ArrayList<>();
    List<Integer> ran = new ArrayList<>();
    Lane lane = new Lane(threads::add, 2);

    List.of(1, 2, 3, 4).forEach(task -> lane.execute(() -> ran.add(task)));
    assertThat(threads).hasSize(2);
    threads.get(1).run();
    assertThat(ran).containsExactly(2, 3, 4);

    lane.execute(() -> ran.add(5));
    assertThat(threads).hasSize(3);
  }
}
