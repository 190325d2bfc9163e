package dev.cistern.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cistern.chaos.cluster.Cluster;
import dev.cistern.chaos.cluster.Server;
import dev.cistern.chaos.cluster.Waiting;
import dev.cistern.chaos.driver.Driver;
import dev.cistern.chaos.driver.Outcome;
import dev.cistern.chaos.jobs.Exchange;
import dev.cistern.core.store.StoredObject;
import dev.cistern.core.wire.ClusterStatus;
import dev.cistern.testkit.spark.Checksum;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Coordinators, ZooKeeper and the store fail while a job runs. */
@ExtendWith(Rig.Shared.class)
final class OutageIT {
  private final Rig rig;
  private final Cluster cluster;

  OutageIT(Rig rig) throws IOException {
    this.rig = rig;
    this.cluster = rig.cluster;
    rig.prepare(Exchange.UNHELD);
  }

  @Test
  void theLeaderDiesWithRequestsQueued() throws Exception {
    ClusterStatus before = cluster.awaitLeader(0);
    Server leader = cluster.leaderOf(before);
    leader.pause();
    Future<Outcome<Checksum>> job = rig.driver().submit(Exchange.UNHELD);
    // Its first task asks for slots, and the lease is due for renewal.
    Thread.sleep(2500);

    leader.kill();

    Rig.assertUndisturbed(rig.finish(job));
    assertThat(cluster.awaitLeader(before.getEpoch()).getApplicationsList())
        .containsAll(before.getApplicationsList());
  }

  @Test
  void aPausedLeaderEndsNoApplicationThatBeganWithoutIt() throws IOException {
    ClusterStatus before = cluster.awaitLeader(0);
    Server deposed = cluster.leaderOf(before);
    deposed.pause();
    cluster.awaitLeader(before.getEpoch());
    rig.driver().use(cluster.sparkSettings(1));
    Rig.Held job = rig.write();

    deposed.resume();

    Waiting.forThe("old leader to step down").until(() -> !cluster.claimsToLead(deposed));
    job.finishUndisturbed();
  }

  @Test
  void withNoCoordinatorAndNoZooKeeperJobsStartAndOutliveAWorker() throws IOException {
    Rig.Held job = rig.writeEarlyMaps();
    cluster.awaitOffload();

    killControlPlane();
    Cluster.destroy(cluster.workers().get(0));

    job.finishUndisturbed();
    Rig.assertUndisturbed(rig.run(Exchange.UNHELD));
  }

  @Test
  @Tag("long")
  void anOutageLongerThanTheLeaseExpiresNothing() throws Exception {
    Rig.Held job = rig.write();
    cluster.awaitOffload();
    List<StoredObject> stored = cluster.store().segments();

    killControlPlane();
    Thread.sleep(Rig.LEASE.plusSeconds(5).toMillis());
    cluster.heal();
    // Time for a wrong expiry to take effect.
    Thread.sleep(5000);

    assertThat(cluster.store().segments()).containsExactlyInAnyOrderElementsOf(stored);
    job.finishUndisturbed();
  }

  @Test
  @Tag("long")
  void aStoreThatIsDownForMinutesOnlyDelaysTheOffload() throws Exception {
    cluster.store().kill();
    Rig.Held job = rig.write();
    Thread.sleep(Duration.ofMinutes(2).toMillis());
    assertThat(cluster.describe(cluster.workers().get(0)).getUnoffloadedBytes()).isPositive();

    cluster.store().start();
    cluster.awaitOffload();
    cluster.workers().forEach(Cluster::destroy);
    cluster.heal();

    job.finishUndisturbed();
  }

  @Test
  @Tag("long")
  void sweepsSpareTheLiveWhileWorkersAndApplicationsStart() throws Exception {
    Rig.Held job = rig.write();
    cluster.awaitOffload();
    List<StoredObject> live = cluster.store().segments();

    try (Driver other = rig.newDriver()) {
      other.use(cluster.sparkSettings(1));
      for (Server worker : cluster.workers()) {
        other.run(Exchange.UNHELD);
        Cluster.destroy(worker);
        // One application ends and another registers. Its prefix is swept at once and 10 s later.
        other.use(cluster.sparkSettings(1));
        worker.start();
      }
      other.useBuiltIn();
    }
    Thread.sleep(12_000);

    assertThat(cluster.store().segments()).containsExactlyInAnyOrderElementsOf(live);
    job.finishUndisturbed();
  }

  private void killControlPlane() {
    cluster.zooKeepers().forEach(Server::kill);
    cluster.coordinators().forEach(Server::kill);
  }
}
