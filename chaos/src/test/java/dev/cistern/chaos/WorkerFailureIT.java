package dev.cistern.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cistern.chaos.cluster.Cluster;
import dev.cistern.chaos.cluster.Server;
import dev.cistern.chaos.cluster.Waiting;
import dev.cistern.chaos.driver.Driver;
import dev.cistern.chaos.driver.Outcome;
import dev.cistern.chaos.jobs.Exchange;
import dev.cistern.chaos.jobs.Gate;
import dev.cistern.core.store.StoredObject;
import dev.cistern.testkit.spark.Checksum;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** One of two workers dies, leaves or comes back. */
@ExtendWith(Rig.Shared.class)
final class WorkerFailureIT {
  private final Rig rig;
  private final Cluster cluster;
  private final Server victim;

  WorkerFailureIT(Rig rig) {
    this.rig = rig;
    this.cluster = rig.cluster;
    this.victim = cluster.workers().get(0);
  }

  @Test
  void aKillAfterTheOffloadRerunsNothing() throws IOException {
    rig.prepare(Exchange.UNHELD);
    Rig.Held job = rig.write();
    cluster.awaitAllTiers();
    assertThat(victim.disk().segments()).isNotEmpty();

    Cluster.destroy(victim);

    job.finishUndisturbed();
  }

  @Test
  void aKillLateInTheMapStageRerunsOnlyTheUnoffloadedTail() throws IOException {
    rig.prepare(Exchange.UNHELD);
    // With no split, each worker keeps one slot, and so every map has a batch on the victim.
    for (Server worker : cluster.workers()) {
      worker.restartWith("worker.split-size", "1GiB");
    }
    Rig.Held job = writeTailThatCannotBeOffloaded();

    Cluster.destroy(victim);
    cluster.store().start();

    Outcome<Checksum> outcome = job.finish();
    // The next test starts it with the usual size again.
    cluster.workers().get(1).kill();
    assertThat(outcome.maps()).isEqualTo(Exchange.MAPS);
    assertThat(outcome.reruns())
        .containsExactlyInAnyOrderElementsOf(
            IntStream.range(Exchange.LATE, Exchange.LAST).boxed().toList());
  }

  @Test
  void aReplicaKeepsTheTailAndTheStoreHoldsEachByteAboutOnce() throws IOException {
    rig.prepare(Exchange.UNHELD, cluster.sparkSettings(2));
    Gate written = rig.gate();
    Rig.Held job = writeTailThatCannotBeOffloaded(written);

    Cluster.destroy(victim);
    // The job reads on its way to the gate, and a replica has dropped what the store holds.
    cluster.store().start();
    job = job.advanceTo(written, 1);
    cluster.awaitOffload();

    long stored = cluster.store().segments().stream().mapToLong(StoredObject::length).sum();
    assertThat(stored).isBetween(Exchange.BYTES, Exchange.BYTES * 5 / 4);
    // The replica must have offloaded what its primary could not.
    Cluster.destroy(cluster.workers().get(1));
    victim.start();
    job.finishUndisturbed();
  }

  @Test
  void sigtermOffloadsTheTailAndLeavesWhileTheJobRuns() throws IOException {
    rig.prepare(Exchange.UNHELD);
    cluster.store().pause();
    Rig.Held job = rig.writeEarlyMaps();
    assertThat(cluster.describe(victim).getUnoffloadedBytes()).isPositive();

    victim.terminate();
    Waiting.forThe("drain to begin").until(() -> cluster.describe(victim).getLeaving());
    cluster.store().resume();
    victim.awaitExit();
    victim.disk().wipe();

    job.finishUndisturbed();
  }

  @Test
  void aRestartedWorkerServesItsDiskAndDiscardsATornSegment() throws IOException {
    rig.prepare(Exchange.UNHELD);
    Rig.Held job = rig.write();
    cluster.awaitAllTiers();
    victim.kill();
    List<Path> segments = victim.disk().segments();
    Path torn = segments.get(0);
    try (RandomAccessFile file = new RandomAccessFile(torn.toFile(), "rw")) {
      file.setLength(file.length() / 2);
    }
    // Now only the disk has the others.
    for (Path whole : segments.subList(1, segments.size())) {
      cluster.store().delete(cluster.store().copyOf(whole));
    }
    assertThat(segments).hasSizeGreaterThan(4);

    victim.start();

    assertThat(torn).doesNotExist();
    job.finishUndisturbed();
  }

  /** Were each to wait out the worker's silence, the job would take over eight minutes. */
  @Test
  void hundredsOfReducersWaitForASilentWorkerOnce() throws IOException {
    int reducers = 200;
    rig.prepare(new Exchange(reducers, Gate.OPEN, Gate.OPEN, Gate.OPEN));
    Rig.Held job = rig.write(reducers);
    cluster.awaitOffload();

    victim.pause();

    job.finishUndisturbed();
  }

  private Rig.Held writeTailThatCannotBeOffloaded() throws IOException {
    return writeTailThatCannotBeOffloaded(Gate.OPEN);
  }

  /**
   * The maps before LATE are in the store, those before LAST are not, and the rest have yet to
   * write.
   */
  private Rig.Held writeTailThatCannotBeOffloaded(Gate written) throws IOException {
    Gate late = rig.gate();
    Gate last = rig.gate();
    Rig.Held job =
        rig.hold(
            new Exchange(Exchange.PARTITIONS, late, last, written), late, Driver.TASKS_AT_ONCE);
    cluster.awaitOffload();
    cluster.store().kill();
    return job.advanceTo(last, Driver.TASKS_AT_ONCE);
  }
}
