package dev.cistern.coordinator.leader;

import static dev.cistern.coordinator.Messages.refusal;
import static dev.cistern.coordinator.Messages.slots;
import static dev.cistern.core.wire.ErrorCode.NO_ROOM;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cistern.core.model.Ranges;
import dev.cistern.core.wire.Allocation;
import dev.cistern.core.wire.Placement;
import dev.cistern.core.wire.Range;
import dev.cistern.core.wire.WorkerReport;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

final class SlotCountsTest extends Rig {
  @Test
  void eachDiskCountsItsUsableSpaceInAverageSlots() {
    hear(report(1).addUsableByDisk(GIB).addUsableByDisk(100 << 20).addUsableByDisk(60 << 20));
    assertThat(status(1).getSlotCount()).isEqualTo(16 + 1 + 0);

    hear(report(1).addUsableByDisk(GIB).setFinishedSlots(4).setFinishedSlotBytes(GIB));
    assertThat(status(1).getSlotCount()).isEqualTo(4);
  }

  @Test
  void theAverageFollowsRecentSlotsAndSurvivesAWorkersRestart() {
    hear(report(1).setFinishedSlots(1_000).setFinishedSlotBytes(1_000 * GIB));
    hear(report(1));
    assertThat(leader.status().getAverageSlotBytes()).isEqualTo(GIB);

    for (long slots = 1_000; slots <= 10_000; slots += 1_000) {
      hear(report(1).setFinishedSlots(slots).setFinishedSlotBytes(slots << 23));
    }
    assertThat(leader.status().getAverageSlotBytes()).isBetween(8L << 20, 9L << 20);
  }

  @Test
  void allocatingTakesASlotAndFreeingGivesItBack() {
    hear(report(1).addUsableByDisk(GIB));
    place(APP, 1, 1);
    assertThat(status(1).getFreeSlots()).isEqualTo(15);
    hear(report(1).addUsableByDisk(GIB).setSlots(1));
    assertThat(status(1).getFreeSlots()).isEqualTo(15);
    hear(report(1).addUsableByDisk(GIB));
    assertThat(status(1).getFreeSlots()).isEqualTo(16);
  }

  @Test
  void aWorkerWithNoFreeSlotIsUsedOnlyWhenAllAreSo() {
    set("", "", "placement.strategy", "round-robin");
    hear(report(1).addUsableByDisk(GIB).setSlots(16));
    hear(report(2).addUsableByDisk(GIB).setSlots(14));

    assertThat(place(APP, 2, 1)).containsExactly(2);
    assertThat(place(APP, 1, 1)).containsExactly(2);
    assertThat(place(APP, 2, 1)).containsExactlyInAnyOrder(1, 2);
  }

  @Test
  void eachKindOfLoadHalvesAWorkersShare() {
    List<WorkerReport.Builder> reports =
        List.of(
            report(1).addUsableByDisk(64 * GIB),
            report(2).addUsableByDisk(30 * GIB),
            report(3).addUsableByDisk(64 * GIB).setFlushMicros(11_000),
            report(4).addUsableByDisk(64 * GIB).setFetchMicros(11_000),
            report(5).addUsableByDisk(64 * GIB).setUnoffloadedBytes(GIB + GIB / 10));
    assertThat(deal(reports, 600)).containsExactly(200, 100, 100, 100, 100);
    assertThat(leader.allocate(slots(APP, 5, 1)).join().getPlacementsList())
        .extracting(Placement::getShare)
        .containsExactly(8, 4, 4, 4, 4);

    set("", "", "placement.strategy", "round-robin");
    assertThat(deal(reports, 600)).containsOnly(120);
  }

  @Test
  void aNewWorkerDoesNotGetEverySlotUntilItCatchesUp() {
    deal(List.of(report(1), report(2)), 1_000);
    assertThat(deal(List.of(report(1), report(2), report(3)), 98)).containsExactly(30, 30, 38);
  }

  @Test
  void aCrowdedWorkerStillServesOtherTenantsIfNoOtherCan() {
    hear(report(1).setAcceptsSlots(false).addCrowdedBy("default"));
    refusal(NO_ROOM, () -> leader.allocate(slots(APP, 1, 1)));
    hear(report(1).setAcceptsSlots(false).addCrowdedBy("flood"));
    assertThat(place(APP, 2, 1)).containsExactly(1);
    hear(report(2));
    assertThat(place(APP, 2, 1)).containsExactly(2);
  }

  /** In CPU time, which other work on the machine leaves alone. */
  @Test
  void fiftyThousandPartitionsOverAThousandWorkersTakeUnder50Millis() {
    for (int number = 1; number <= 1_000; number++) {
      hear(
          report(number)
              .addUsableByDisk((10 + number) * GIB)
              .setZone("z" + number % 3)
              .addTags("env=prod"));
    }
    set("", "", "placement.tags", "env:prod env:!sandbox");
    long[] nanos = new long[21];
    for (int run = 0; run < nanos.length; run++) {
      long start = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
      Allocation allocation = leader.allocate(slots(APP, 50_000, 2)).join();
      List<Range> ranges =
          Ranges.divide(
              50_000, allocation.getPlacementsList().stream().map(Placement::getShare).toList());
      nanos[run] = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - start;
      assertThat(ranges.size()).isEqualTo(1_000);
    }
    long first = nanos[0];
    Arrays.sort(nanos);
    System.out.printf(
        "Allocation: median %.1f ms, first %.1f ms%n",
        (double) nanos[10] / 1e6, (double) first / 1e6);
    assertThat(Duration.ofNanos(nanos[10])).isLessThan(Duration.ofMillis(50));
  }

  /** How many of so many small shuffles each worker gets. */
  private int[] deal(List<WorkerReport.Builder> reports, int shuffles) {
    int[] counts = new int[reports.size()];
    for (int shuffle = 0; shuffle < shuffles; shuffle++) {
      reports.forEach(this::hear);
      counts[place(APP, 1, 1).get(0) - 1]++;
    }
    reports.forEach(this::hear);
    return counts;
  }
}
