package dev.cistern.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cistern.chaos.cluster.Cluster;
import dev.cistern.chaos.cluster.Waiting;
import dev.cistern.chaos.driver.Driver;
import dev.cistern.chaos.jobs.Barrier;
import dev.cistern.chaos.jobs.Gate;
import dev.cistern.chaos.jobs.Indeterminate;
import dev.cistern.core.store.StoredObject;
import java.io.IOException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Stages whose tasks cannot be rerun one by one lose part of their output. */
@ExtendWith(Rig.Shared.class)
@Tag("long")
final class RollbackIT {
  private final Rig rig;
  private final Cluster cluster;

  RollbackIT(Rig rig) {
    this.rig = rig;
    this.cluster = rig.cluster;
  }

  @Test
  void anIndeterminateStageRerunsWholeAndSoDoesWhatReadIt() throws IOException {
    rig.prepare(new Indeterminate(0, Gate.OPEN));
    Gate halfRead = rig.gate();
    Rig.Held job = rig.hold(new Indeterminate(0, halfRead), halfRead, Driver.TASKS_AT_ONCE);
    cluster.awaitOffload();
    cluster.workers().forEach(Cluster::destroy);
    // Of the job's three shuffles only the middle one is lost, so the finished readers' output
    // stays.
    for (StoredObject object : cluster.store().segments()) {
      if (object.key().split("/", -1)[2].startsWith("1-")) {
        cluster.store().delete(object);
      }
    }
    cluster.heal();

    assertThat(job.finish().reruns()).hasSizeGreaterThanOrEqualTo(Indeterminate.WIDTH * 3 / 2);
  }

  @Test
  void aBarrierStageRerunsWhole() throws IOException {
    rig.prepare(new Barrier(Gate.OPEN, Gate.OPEN));
    Gate second = rig.gate();
    Gate written = rig.gate();
    Rig.Held job = rig.hold(new Barrier(second, written), second, 1);
    Waiting.forThe("first task's offload").until(() -> !cluster.store().segments().isEmpty());
    cluster.store().kill();
    job = job.advanceTo(written, 1);

    cluster.workers().forEach(Cluster::destroy);
    cluster.heal();

    assertThat(job.finish().reruns()).containsExactlyInAnyOrder(0, 1);
  }
}
