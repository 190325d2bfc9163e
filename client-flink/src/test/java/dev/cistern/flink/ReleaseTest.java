package dev.cistern.flink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.cistern.flink.Session.Edge;
import dev.cistern.flink.Session.Output;
import dev.cistern.flink.descriptor.CisternDescriptor;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.apache.flink.runtime.io.network.partition.PartitionException;
import org.apache.flink.util.InstantiationUtil;
import org.junit.jupiter.api.Test;

/** When the JobManager frees data, and what it tells Flink of a loss. */
class ReleaseTest extends SessionTest {
  @Test
  void shuffleLivesUntilItsLastAttemptIsReleased() throws Exception {
    Edge edge = Edge.allToAll(2);
    CisternDescriptor first = produce(edge, 0, "first");
    CisternDescriptor second = produce(edge, 1, "second");

    session.master.releasePartitionExternally(first);
    session.master.releasePartitionExternally(first);
    awaitMaster();
    assertThat(Records.drain(session.gate(List.of(second), 0, 0)))
        .containsExactly(List.of("second", END));

    session.master.releasePartitionExternally(second);
    awaitSegments(0);
    CisternDescriptor again = produce(edge, 0, "again");
    assertThat(Records.drain(session.gate(List.of(again), 0, 0)))
        .containsExactly(List.of("again", END));
  }

  @Test
  void writerThatStartsAfterItsReleaseIsRefused() throws Exception {
    var deployed = session.register(Edge.allToAll(1), 0, 1);
    session.master.releasePartitionExternally(deployed.getShuffleDescriptor());
    awaitMaster();

    Output straggler = session.open(deployed);

    assertThatThrownBy(straggler.writer()::finish).hasMessageContaining("was released");
    straggler.writer().close();
  }

  @Test
  void jobThatComesBackUnderItsIdCannotReadItsOldRun() throws Exception {
    Edge edge = Edge.allToAll(1);
    CisternDescriptor old = produce(edge, 0, "old");

    session.master.unregisterJob(session.getJobId());
    session.master.registerJob(session);
    CisternDescriptor fresh = produce(edge, 0, "fresh");
    session.master.releasePartitionExternally(old);

    awaitSegments(1);
    assertThat(Records.drain(session.gate(List.of(fresh), 0, 0)))
        .containsExactly(List.of("fresh", END));
    assertThatThrownBy(() -> Records.drain(session.gate(List.of(old), 0, 0)))
        .isInstanceOf(PartitionException.class);
  }

  @Test
  void resultThatChangesItsShapeGetsANewShuffle() throws Exception {
    Edge edge = Edge.allToAll(1);
    produce(edge, 0, "a");
    CisternDescriptor wider = produce(edge, 0, "b", "c");

    assertThat(Records.drain(session.gate(List.of(wider), 1, 1)))
        .containsExactly(List.of("c", END));
  }

  @Test
  void lostProducersAreReportedTogetherAndRunningOnesAreNot() throws Exception {
    Edge edge = Edge.allToAll(4);
    CisternDescriptor zero = produce(edge, 0, "0");
    CisternDescriptor one = produce(edge, 1, "1");
    for (Path segment : session.segments()) {
      Files.delete(segment);
    }
    CisternDescriptor whole = produce(edge, 2, "2");
    Output running = session.open(edge, 3, 1);

    assertThatThrownBy(() -> Records.drain(session.gate(List.of(zero, one, whole), 0, 0)))
        .isInstanceOfSatisfying(
            PartitionException.class,
            lost -> assertThat(lost.getPartitionId()).isIn(zero.id(), one.id()))
        .satisfies(lost -> assertThat(InstantiationUtil.isSerializable(lost)).isTrue());

    assertThat(session.reportedLosses).containsExactly(Set.of(zero.id(), one.id()));
    running.writer().finish();
  }

  /** The master takes its calls in order. */
  private void awaitMaster() {
    session.register(Edge.allToAll(1), 0, 1);
  }

  private void awaitSegments(int count) {
    await()
        .atMost(Duration.ofMinutes(1))
        .ignoreExceptions()
        .until(() -> session.segments().size() == count);
  }
}
