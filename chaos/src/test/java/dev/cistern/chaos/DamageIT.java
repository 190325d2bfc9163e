package dev.cistern.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cistern.chaos.cluster.Cluster;
import dev.cistern.chaos.cluster.Server;
import dev.cistern.chaos.faults.BitFlip;
import dev.cistern.chaos.jobs.Exchange;
import dev.cistern.core.store.StoredObject;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** A bit is flipped in a segment that no worker has in memory. */
@ExtendWith(Rig.Shared.class)
final class DamageIT {
  private final Rig rig;
  private final Cluster cluster;
  private final Server worker;

  DamageIT(Rig rig) {
    this.rig = rig;
    this.cluster = rig.cluster;
    this.worker = cluster.workers().get(0);
  }

  @Test
  void theStoreStandsInForDamagedFiles() throws IOException {
    rig.prepare(Exchange.UNHELD);
    Rig.Held job = rig.write();
    cluster.awaitAllTiers();
    worker.kill();
    List<Path> segments = worker.disk().segments();
    // Through the first block's header, its payload, and the footer.
    int[] positions = {0, 4, 8, 12, 16, 20, 24, 5000, -1, -12, -40, -70};
    assertThat(segments).hasSizeGreaterThanOrEqualTo(positions.length);
    for (int i = 0; i < positions.length; i++) {
      int wanted = positions[i];
      BitFlip flip = new BitFlip(length -> Math.floorMod(wanted, length), 0);
      assertThat(flip.in(segments.get(i))).isTrue();
    }

    worker.start();

    job.finishUndisturbed();
  }

  @Test
  void withNoWholeCopyTheProducersRunAgain() throws IOException {
    rig.prepare(Exchange.UNHELD);
    Rig.Held job = rig.write();
    cluster.awaitAllTiers();
    StoredObject only = cluster.store().copyOf(worker.disk().segments().get(0));
    Cluster.destroy(worker);

    new BitFlip(length -> length / 2, 0).in(cluster.store().client(), only);

    assertThat(job.finish().reruns())
        .isNotEmpty()
        .hasSizeLessThan(Exchange.MAPS)
        .doesNotHaveDuplicates();
  }
}
