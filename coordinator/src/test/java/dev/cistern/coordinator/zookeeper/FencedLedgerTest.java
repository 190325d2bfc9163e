package dev.cistern.coordinator.zookeeper;

import static dev.cistern.coordinator.Messages.application;
import static dev.cistern.coordinator.Messages.refusal;
import static dev.cistern.core.wire.ErrorCode.NOT_LEADER;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.cistern.coordinator.LoopbackZooKeeper;
import dev.cistern.coordinator.leader.Leader;
import dev.cistern.coordinator.leader.Office;
import dev.cistern.coordinator.leader.Policy;
import dev.cistern.coordinator.leader.Sweeper;
import dev.cistern.core.model.Addresses;
import dev.cistern.core.settings.SettingException;
import dev.cistern.core.time.Scheduler;
import dev.cistern.core.time.SystemScheduler;
import dev.cistern.core.transport.Credential;
import dev.cistern.core.wire.Address;
import dev.cistern.core.wire.ApplicationId;
import dev.cistern.core.wire.Registration;
import dev.cistern.core.wire.StoreLocation;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.curator.test.TestingServer;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.ZKUtil;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.data.ACL;
import org.apache.zookeeper.data.Id;
import org.apache.zookeeper.data.Stat;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FencedLedgerTest {
  private static final ApplicationId APP = application(1);
  private static final ApplicationId OTHER = application(0xabc);
  private static final String HOME = "/cistern/east";
  private static final Address SELF = Addresses.of("one.example", 9470);

  private TestingServer zookeeper;
  private Ensemble ensemble;
  private ZooKeeper session;

  @BeforeEach
  void connect(@TempDir Path folder) throws Exception {
    zookeeper = LoopbackZooKeeper.start(folder);
    ensemble = connect("east", "hush");
    session = ensemble.session();
  }

  @AfterEach
  void stop() throws IOException {
    ensemble.close();
    zookeeper.close();
  }

  @Test
  void noWriteOfADeposedLeaderLands() throws Exception {
    FencedLedger old = begin();
    old.register(named(APP, "")).join();
    old.register(named(OTHER, "")).join();
    old.end(OTHER).join();
    old.confirm().join();

    begin();

    refusal(NOT_LEADER, () -> old.end(APP));
    refusal(NOT_LEADER, () -> old.forget(OTHER));
    refusal(NOT_LEADER, () -> old.register(named(application(3), "")));
    refusal(NOT_LEADER, old::confirm);
    FencedLedger next = begin();
    assertThat(next.epoch()).isEqualTo(3);
    assertThat(next.leases()).containsExactly(named(APP, ""));
    assertThat(next.tombstones()).containsExactly(OTHER);
    next.forget(OTHER).join();
    assertThat(begin().tombstones()).isEmpty();
  }

  @Test
  void aWinnerWhoseZnodeIsGoneBeginsNoTerm() throws Exception {
    FencedLedger rightful = begin();

    assertThatThrownBy(
            () ->
                FencedLedger.begin(
                    session, ensemble.znodes(), HOME + "/election/gone", Runnable::run))
        .isInstanceOf(KeeperException.NoNodeException.class);

    rightful.confirm().join();
  }

  @Test
  void aLeaderStandsAgainOnceALaterTermBegins() throws Exception {
    List<Long> epochs = new CopyOnWriteArrayList<>();
    try (SystemScheduler scheduler = new SystemScheduler();
        Election election = Election.join(ensemble, SELF, office(epochs, scheduler), scheduler)) {
      await().until(() -> epochs.equals(List.of(1L)));
      String place = session.getChildren(HOME + "/election", false).get(0);
      assertThat(text("/election/" + place)).isEqualTo("v1 one.example:9470");

      begin();

      await().until(() -> epochs.equals(List.of(1L, 3L)));
    }
    await().until(() -> session.getChildren(HOME + "/election", false).isEmpty());
  }

  @Test
  void pathsValuesAndTheLoginAreFrozen() throws Exception {
    FencedLedger ledger = begin();
    ledger.register(named(APP, "nächtlich")).join();
    ledger.register(named(OTHER, "")).join();
    ledger.end(OTHER).join();

    assertThat(session.getChildren(HOME, false))
        .containsExactlyInAnyOrder("election", "epoch", "leases", "rules", "tombstones");
    assertThat(text("/epoch")).isEqualTo("v1 1");
    assertThat(text("/leases/00000000000000000000000000000001"))
        .isEqualTo("v1 \n\t\21\1\0\0\0\0\0\0\0\22\nnächtlich");
    assertThat(text("/tombstones/00000000000000000000000000000abc")).isEqualTo("v1 ended");
    for (String path : ZKUtil.listSubTreeBFS(session, HOME)) {
      assertThat(session.getACL(path, new Stat()))
          .as(path)
          .containsExactly(
              new ACL(ZooDefs.Perms.ALL, new Id("digest", "cistern:awSBbkgtiHtJ5kRLaZ5MNEeOCl8=")));
    }
  }

  @Test
  void aLaterLayoutIsRefused() throws Exception {
    session.setData(HOME + "/epoch", "v2 7".getBytes(UTF_8), -1);

    assertThatThrownBy(() -> connect("east", "hush"))
        .isInstanceOf(SettingException.class)
        .hasMessageContaining("version");
  }

  @Test
  void aClusterWithAnotherSecretFitsBesideThisOneButCannotReachIt() throws Exception {
    try (Ensemble west = connect("west", "other")) {
      assertThatThrownBy(() -> west.session().getChildren(HOME + "/leases", false))
          .isInstanceOf(KeeperException.NoAuthException.class);
      assertThatThrownBy(() -> west.session().delete(HOME, -1))
          .isInstanceOf(KeeperException.NoAuthException.class);
    }
  }

  private static Office office(List<Long> epochs, Scheduler scheduler) {
    Policy policy = new Policy(ofMinutes(5), ofSeconds(10), StoreLocation.getDefaultInstance());
    return new Office(
        SELF,
        ledger -> {
          epochs.add(ledger.epoch());
          return Leader.start(
              SELF,
              policy,
              ledger,
              new Sweeper(Optional.empty(), Runnable::run, scheduler),
              scheduler);
        });
  }

  private Ensemble connect(String cluster, String secret) throws IOException {
    return Ensemble.connect(
        zookeeper.getConnectString(), cluster, Credential.server(secret), Optional.empty());
  }

  /** Any znode that exists can stand in for the winner's. */
  private FencedLedger begin() throws Exception {
    return FencedLedger.begin(session, ensemble.znodes(), HOME, Runnable::run);
  }

  private String text(String path) throws Exception {
    return new String(session.getData(HOME + path, false, null), UTF_8);
  }

  private static Registration named(ApplicationId application, String name) {
    return Registration.newBuilder().setApplication(application).setName(name).build();
  }
}
