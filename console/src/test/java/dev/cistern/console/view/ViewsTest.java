package dev.cistern.console.view;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cistern.core.model.Addresses;
import dev.cistern.core.wire.ClusterStatus;
import dev.cistern.core.wire.ShuffleKey;
import dev.cistern.core.wire.ShuffleUsage;
import dev.cistern.core.wire.WorkerDetail;
import dev.cistern.core.wire.WorkerReport;
import dev.cistern.core.wire.WorkerStatus;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ViewsTest {
  @Test
  void aClusterIsSafeOnlyIfEveryLiveWorkerSaysSo() {
    WorkerView clean = worker("a", "ready", 0);

    assertThat(cluster("s3://b", clean, worker("b", "absent", 0)).offloaded()).isTrue();
    assertThat(cluster("s3://b", clean, worker("b", "silent", 0)).risk()).isEqualTo("unknown");
    assertThat(cluster("s3://b").risk()).isEqualTo("unknown");
    assertThat(cluster("none", clean).risk()).isEqualTo("some");
    assertThat(cluster("s3://b", worker("a", "ready", 1), worker("b", "draining", 2048)).verdict())
        .contains("b:1 holds 2.0 KiB");
  }

  @Test
  void skewAddsUpAPartitionThatWasSplit() {
    ShuffleView shuffle =
        ShuffleView.of(
            ShuffleKey.getDefaultInstance(),
            "",
            List.of(
                part(5, 500, Map.of(2, 300L)),
                part(5, 200, Map.of(2, 200L)),
                part(10, 300, Map.of(7, 300L))));

    assertThat(shuffle.largestPartition()).isEqualTo(2);
    assertThat(shuffle.skew()).isEqualTo(5.0);
  }

  @Test
  void historyIgnoresNewAndRestartedWorkersAndStaysBounded() {
    History history = new History();
    history.add(Instant.ofEpochSecond(10), List.of(pushed("a", 1000), pushed("b", 9000)));
    history.add(
        Instant.ofEpochSecond(15), List.of(pushed("a", 1500), pushed("b", 7), pushed("c", 9000)));
    assertThat(history.samples())
        .extracting(History.Sample::pushedBytesPerSecond)
        .containsExactly(0L, 100L);

    for (int second = 0; second < 1000; second++) {
      history.add(Instant.ofEpochSecond(20 + second), List.of());
    }
    assertThat(history.samples()).hasSize(History.MOST_SAMPLES);
  }

  private static ClusterView cluster(String store, WorkerView... workers) {
    ClusterStatus status =
        ClusterStatus.newBuilder().addWorkers(WorkerReport.newBuilder().setStore(store)).build();
    return ClusterView.of(status, List.of(workers));
  }

  private static WorkerView worker(String host, String state, long unoffloaded) {
    return WorkerView.of(
        WorkerStatus.newBuilder().setAddress(Addresses.of(host, 1)).build(),
        state,
        WorkerDetail.newBuilder()
            .setReport(WorkerReport.newBuilder().setSlots(1).setUnoffloadedBytes(unoffloaded))
            .build());
  }

  private static ShuffleUsage part(int partitions, long bytes, Map<Integer, Long> largest) {
    return ShuffleUsage.newBuilder()
        .setPartitions(partitions)
        .setSealedBytes(bytes)
        .putAllLargestPartitions(largest)
        .build();
  }

  private static WorkerReport pushed(String host, long bytes) {
    return WorkerReport.newBuilder()
        .setAddress(Addresses.of(host, 1))
        .setPushedBytes(bytes)
        .build();
  }
}
