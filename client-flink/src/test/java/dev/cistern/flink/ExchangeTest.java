package dev.cistern.flink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cistern.flink.Session.Edge;
import dev.cistern.flink.Session.Output;
import dev.cistern.flink.descriptor.CisternDescriptor;
import dev.cistern.flink.records.PartWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.apache.flink.runtime.execution.CancelTaskException;
import org.apache.flink.runtime.executiongraph.PartitionInfo;
import org.apache.flink.runtime.io.PullingAsyncDataInput.EndOfDataStatus;
import org.apache.flink.runtime.io.network.api.CancelCheckpointMarker;
import org.apache.flink.runtime.io.network.api.StopMode;
import org.apache.flink.runtime.io.network.partition.consumer.IndexedInputGate;
import org.apache.flink.runtime.shuffle.UnknownShuffleDescriptor;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What a writer takes in is what a gate gives out. */
class ExchangeTest extends SessionTest {
  @Test
  void eventsKeepTheirPlaceAmongRecords() throws Exception {
    Output output = session.open(Edge.allToAll(1), 0, 2);
    List<String> expected = new ArrayList<>();
    Random random = new Random(1);
    // Several arenas' worth.
    for (int i = 0; i < 400_000; i++) {
      if (random.nextInt(5000) == 0) {
        output.writer().broadcastEvent(new CancelCheckpointMarker(i), false);
        expected.add("marker " + i);
      } else {
        String text = i % 100 == 1 ? "" : "record " + i;
        output.writer().emitRecord(Records.of(text), i % 2);
        if (i % 2 == 1) {
          expected.add(text);
        }
      }
    }
    output.writer().finish();
    expected.add(END);

    assertThat(Records.drain(session.gate(List.of(output.descriptor()), 1, 1)))
        .isEqualTo(List.of(expected));
    assertThat(session.metric("usedMemory")).isZero();
    assertThat(session.metric("bytesRead")).isPositive().isLessThan(session.metric("bytesWritten"));
  }

  @ParameterizedTest
  @EnumSource
  void rangeOfSubpartitionsEndsOnce(StopMode mode) throws Exception {
    Output output = session.open(Edge.allToAll(1), 0, 4);
    for (int i = 0; i < 4; i++) {
      output.writer().emitRecord(Records.of("for " + i), i);
    }
    output.writer().notifyEndOfData(mode);
    output.writer().notifyEndOfData(mode);
    output.writer().finish();
    IndexedInputGate gate = session.gate(List.of(output.descriptor()), 1, 2);
    assertThat(gate.hasReceivedEndOfData()).isEqualTo(EndOfDataStatus.NOT_END_OF_DATA);
    assertThat(gate.getUnfinishedChannels()).hasSize(1);

    assertThat(Records.drain(gate)).containsExactly(List.of("for 1", "for 2", "EndOfData", END));
    assertThat(gate.getUnfinishedChannels()).isEmpty();
    assertThat(gate.hasReceivedEndOfData())
        .isEqualTo(mode == StopMode.DRAIN ? EndOfDataStatus.DRAINED : EndOfDataStatus.STOPPED);
  }

  @Test
  void gateReadsTheAttemptsThatItIsGiven() throws Exception {
    Edge edge = Edge.allToAll(3);
    CisternDescriptor early = produce(edge, 0, "early");
    CisternDescriptor late = produce(edge, 0, "late");
    produce(edge, 1, "skipped");
    CisternDescriptor last = produce(edge, 2, "last");

    assertThat(Records.drain(session.gate(List.of(late, last), 0, 0)))
        .containsExactly(List.of("late", END), List.of("last", END));
    assertThat(Records.drain(session.gate(List.of(early), 0, 0)))
        .containsExactly(List.of("early", END));
  }

  @Test
  void pointwiseProducersMayDifferInWidthAndNeedNotAllHaveRun() throws Exception {
    Edge edge = Edge.pointwise(4);
    CisternDescriptor one = produce(edge, 1, "1a", "1b");
    CisternDescriptor two = produce(edge, 2, "2a", "2b", "2c");

    assertThat(two.shuffle()).isEqualTo(one.shuffle());
    assertThat(Records.drain(session.gate(List.of(one, two), 1, 1)))
        .containsExactly(List.of("1b", END), List.of("2b", END));
    assertThat(Records.drain(session.gate(List.of(one, two), 0, 1)))
        .containsExactly(List.of("1a", "1b", END), List.of("2a", "2b", END));
  }

  @Test
  void broadcastIsStoredOnceAndCountedForEveryConsumer() throws Exception {
    Output output = session.open(Edge.broadcast(1), 0, 50);
    output.writer().broadcastRecord(Records.of("for all"));
    output.writer().emitRecord(Records.of("for 7"), 7);
    output.writer().finish();
    List<CisternDescriptor> outputs = List.of(output.descriptor());

    assertThat(Records.drain(session.gate(outputs, 7, 7)))
        .containsExactly(List.of("for all", "for 7", END));
    assertThat(Records.drain(session.gate(outputs, 8, 8))).containsExactly(List.of("for all", END));
    assertThat(session.metric("bytesWritten")).isLessThan(100);
    assertThat(output.writer().getResultPartitionBytes().createSnapshot().getSubpartitionBytes())
        .startsWith(11, 11, 11, 11, 11, 11, 11, 20, 11);
  }

  @Test
  void recordsAroundThePieceSizeComeBackWhole() throws Exception {
    Output output = session.open(Edge.allToAll(1), 0, 3);
    List<String> written = new ArrayList<>();
    int piece = PartWriter.PIECE_BYTES;
    for (int length : new int[] {piece, piece + 1, 5, 2 * piece, 9 * piece + 3, 6, 3 * piece}) {
      String text = ((char) ('a' + written.size()) + "").repeat(length - Integer.BYTES);
      output.writer().emitRecord(Records.of(text), written.size() % 3);
      written.add(text);
    }
    output.writer().finish();
    written.add(END);

    List<String> read = Records.drain(session.gate(List.of(output.descriptor()), 0, 2)).get(0);

    assertThat(read.stream().map(String::hashCode))
        .containsExactlyInAnyOrderElementsOf(written.stream().map(String::hashCode).toList());
    assertThat(session.files("tmp", "cistern-.*")).isEmpty();
  }

  @Test
  void gateWaitsForProducersThatItDoesNotKnowYet() throws Exception {
    Edge edge = Edge.allToAll(2);
    CisternDescriptor known = produce(edge, 0, "known");
    CisternDescriptor later = produce(edge, 1, "later");
    IndexedInputGate gate =
        session.gate(List.of(known, new UnknownShuffleDescriptor(later.id())), 0, 0);
    assertThat(gate.pollNext()).isEmpty();
    assertThat(gate.getAvailableFuture()).isNotDone();
    PartitionInfo news = new PartitionInfo(edge.id(), later);

    assertThat(session.environment.updatePartitionInfo(session.consumer, news)).isTrue();

    assertThat(gate.getAvailableFuture()).isDone();
    assertThat(Records.drain(gate)).containsExactly(List.of("known", END), List.of("later", END));
    assertThat(session.environment.updatePartitionInfo(session.consumer, news)).isFalse();
  }

  @Test
  void closingAGateWakesItsTask() throws Exception {
    var unknown = new UnknownShuffleDescriptor(produce(Edge.allToAll(1), 0, "never read").id());
    IndexedInputGate gate = session.gate(List.of(unknown), 0, 0);
    assertThat(gate.pollNext()).isEmpty();
    var available = gate.getAvailableFuture();

    gate.close();

    assertThat(available).isCompleted();
    assertThatThrownBy(gate::getNext).isInstanceOf(CancelTaskException.class);
  }

  @Test
  void gateClosedHalfwayGivesEverythingBack() throws Exception {
    String large = "x".repeat(3 * PartWriter.PIECE_BYTES);
    IndexedInputGate gate = session.gate(List.of(produce(Edge.allToAll(1), 0, large)), 0, 0);
    assertThat(gate.getNext().orElseThrow().isBuffer()).isTrue();
    assertThat(session.metric("usedMemory")).isPositive();
    assertThatThrownBy(gate::pollNext).hasMessageContaining("before its last buffer was recycled");

    gate.close();

    assertThat(session.metric("usedMemory")).isZero();
    assertThat(session.files("tmp", "cistern-.*")).isEmpty();
  }

  @Test
  void writersStayWithinTheBudgetAndGiveItBackWhenTheyFail() throws Exception {
    Edge edge = Edge.allToAll(10);
    List<Output> outputs = new ArrayList<>();
    for (int producer = 0; producer < 10; producer++) {
      outputs.add(session.open(edge, producer, 4000));
      outputs.get(producer).writer().emitRecord(Records.of("record"), 0);
    }
    assertThat(session.metric("usedMemory"))
        .isEqualTo(session.metric("totalMemory"))
        .isEqualTo(48 << 20);

    outputs.remove(9).writer().finish();
    for (Output output : outputs) {
      output.writer().fail(null);
      assertThatThrownBy(output.writer()::finish).isInstanceOf(CancelTaskException.class);
      output.writer().close();
    }

    assertThat(session.metric("usedMemory")).isZero();
    assertThat(session.segments()).hasSize(1);
  }
}
