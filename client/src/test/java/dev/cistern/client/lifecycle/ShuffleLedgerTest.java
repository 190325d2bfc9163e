package dev.cistern.client.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.cistern.core.model.Addresses;
import dev.cistern.core.model.CisternException;
import dev.cistern.core.model.Ranges;
import dev.cistern.core.wire.AttemptReport;
import dev.cistern.core.wire.ErrorCode;
import dev.cistern.core.wire.PlannedSlot;
import dev.cistern.core.wire.ShuffleKey;
import dev.cistern.core.wire.SlotLocation;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ShuffleLedgerTest {
  private static final long BIG_ATTEMPT = (1L << 40) + 1;

  @Test
  void cutLosesOnlyAttemptsThatReachPastIt() {
    ShuffleLedger ledger = ledger(3, 2, 2);
    ledger.end(report(0, 10).addSlots(0).addPositions(4).addSlots(1).addPositions(9).build());
    ledger.end(report(1, BIG_ATTEMPT).addSlots(0).addPositions(5).build());
    ledger.end(report(2, 12).build());

    assertThat(ledger.cut(Map.of(0L, 4L))).isEqualTo(1);
    assertThat(ledger.lost()).containsExactly(BIG_ATTEMPT);

    assertThat(ledger.plan().getEndedList()).containsExactlyInAnyOrder(10L, 12L);
    assertThat(ledger.plan().getChainsList())
        .flatMap(chain -> chain.getSlotsList().stream().map(PlannedSlot::getHigh).toList())
        .containsExactly(4L, 9L);
  }

  @Test
  void attemptThatEndsPastAnEarlierCutIsRefusedAndLeavesNoTrace() {
    ShuffleLedger ledger = ledger(1, 2, 2);
    ledger.cut(Map.of(1L, 2L));
    AttemptReport late =
        report(0, 7).addSlots(0).addPositions(3).addSlots(1).addPositions(3).build();

    assertThatExceptionOfType(CisternException.class)
        .isThrownBy(() -> ledger.end(late))
        .matches(refusal -> refusal.code() == ErrorCode.ATTEMPT_LOST);

    assertThat(ledger.isReadable(7)).isFalse();
    assertThat(ledger.lost()).isEmpty();
    assertThat(ledger.plan().getChainsList()).isEmpty();
  }

  @Test
  void isCompleteWhenEachProducerHasEndedHoweverOften() {
    ShuffleLedger ledger = ledger(2, 1, 1);
    assertThat(ledger.end(report(0, 1).build())).isTrue();
    assertThat(ledger.end(report(0, 1).build())).isFalse();
    ledger.end(report(0, 2).build());
    assertThat(ledger.isComplete()).isFalse();
    ledger.end(report(1, 3).build());
    assertThat(ledger.isComplete()).isTrue();
  }

  private static ShuffleLedger ledger(int producers, int partitions, int slots) {
    ShuffleLedger ledger =
        new ShuffleLedger(ShuffleKey.getDefaultInstance(), producers, partitions);
    int width = partitions / slots;
    for (int slot = 0; slot < slots; slot++) {
      ledger.add(
          SlotLocation.newBuilder()
              .setNumber(slot)
              .setPartitions(Ranges.of(slot * width, (slot + 1) * width))
              .addWorkers(Addresses.of("worker-" + slot, 1))
              .build());
    }
    return ledger;
  }

  private static AttemptReport.Builder report(int producer, long attempt) {
    return AttemptReport.newBuilder().setProducer(producer).setAttempt(attempt);
  }
}
