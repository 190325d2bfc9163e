package dev.cistern.coordinator;

import static dev.cistern.coordinator.Messages.application;
import static dev.cistern.coordinator.Messages.beat;
import static dev.cistern.coordinator.Messages.refusal;
import static dev.cistern.coordinator.Messages.registration;
import static dev.cistern.coordinator.Messages.renewal;
import static dev.cistern.coordinator.Messages.setting;
import static dev.cistern.coordinator.Messages.worker;
import static dev.cistern.coordinator.Messages.workerAddress;
import static dev.cistern.core.rpc.CoordinatorRpcs.ENROL;
import static dev.cistern.core.rpc.CoordinatorRpcs.HEARTBEAT;
import static dev.cistern.core.rpc.CoordinatorRpcs.REGISTER;
import static dev.cistern.core.rpc.CoordinatorRpcs.RENEW;
import static dev.cistern.core.wire.ErrorCode.DENIED;
import static dev.cistern.core.wire.ErrorCode.INVALID;
import static dev.cistern.core.wire.ErrorCode.RELEASED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cistern.core.rpc.AdminRpcs;
import dev.cistern.core.rpc.Network;
import dev.cistern.core.rpc.Principal;
import dev.cistern.core.transport.Credential;
import dev.cistern.core.transport.NettyNetwork;
import dev.cistern.core.transport.Tickets;
import dev.cistern.core.wire.Address;
import dev.cistern.core.wire.ApplicationId;
import dev.cistern.core.wire.ApplicationStatus;
import dev.cistern.core.wire.ClusterStatus;
import dev.cistern.core.wire.Empty;
import dev.cistern.core.wire.KeyChange;
import dev.cistern.core.wire.KeyChange.Kind;
import dev.cistern.core.wire.RegisterRequest;
import dev.cistern.core.wire.Registration;
import dev.cistern.core.wire.Scope;
import dev.cistern.core.wire.SettingValues;
import dev.cistern.core.wire.TagChange;
import dev.cistern.core.wire.Ticket;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Dynamic settings and tenants' secrets, over real connections and a real ZooKeeper. */
final class TenancyTest {
  private static final String KEY = "quota.user.shuffles";

  private final List<NettyNetwork> clients = new ArrayList<>();
  private Cluster cluster;
  private Coordinator leader;

  @BeforeEach
  void start(@TempDir Path folder) throws Exception {
    cluster = new Cluster(folder);
    leader = cluster.startLeader(KEY, "9");
  }

  @AfterEach
  void stop() throws IOException {
    clients.forEach(NettyNetwork::close);
    cluster.close();
  }

  @Test
  void theNarrowestLevelWinsAndSurvivesAFailover() throws IOException {
    assertThat(effective("ads", "ann")).isEqualTo("9 STATIC");
    configure(setting("", "", KEY, "7")).join();
    configure(setting("ads", "", KEY, "5")).join();
    configure(setting("ads", "../ann", KEY, "3")).join();
    failOver();

    assertThat(effective("ads", "../ann")).isEqualTo("3 TENANT_USER");
    assertThat(effective("ads", "bob")).isEqualTo("5 TENANT");
    assertThat(effective("bank", "../ann")).isEqualTo("7 SYSTEM");
    configure(setting("ads", "", KEY, "")).join();
    configure(setting("", "", KEY, "")).join();
    assertThat(effective("ads", "bob")).isEqualTo("unlimited DEFAULT");
  }

  @Test
  void oneInvalidValueChangesNothing() {
    Map<SettingValues, String> mistakes =
        Map.of(
            setting("", "", KEY, "many"), "whole number",
            setting("", "", "quota.user.shufles", "1"), "Did you mean " + KEY,
            setting("", "", "secret", "new"), "run time",
            setting("", "", "placement.tags", "a:{"), "position 4",
            setting("ads", "ann", "quota.tenant.shuffles", "1"), "whole tenant",
            setting("../ads", "", KEY, "1"), "tenant's name",
            setting("", "ann", KEY, "1"), "belongs to a tenant");
    mistakes.forEach(
        (mistake, cause) ->
            assertThat(
                    refusal(
                        INVALID,
                        () ->
                            configure(
                                setting("", "", KEY, "1").toBuilder().mergeFrom(mistake).build())))
                .contains(cause));
    SettingValues.Builder huge = SettingValues.newBuilder();
    for (int tenant = 0; tenant < 20_000; tenant++) {
      huge.mergeFrom(setting("tenant-" + tenant, "", KEY, "1"));
    }
    assertThat(refusal(INVALID, () -> configure(huge.build()))).contains("512 KiB");
    assertThat(effective("", "")).isEqualTo("9 STATIC");
  }

  @Test
  void ownersTagsAndModesSurviveAFailover() throws IOException {
    changeKeys(Kind.ADD, 1).join();
    ApplicationId enrolled = enrol(1).join().getApplication();
    // More than are read from ZooKeeper at once.
    Stream.iterate(1, number -> number <= 300, number -> number + 1)
        .map(number -> cluster.call(leader, REGISTER, registration(application(number))))
        .toList()
        .forEach(CompletableFuture::join);
    cluster.call(leader, HEARTBEAT, beat(worker(1, cluster.store()))).join();
    cluster.call(leader, AdminRpcs.DRAIN, workerAddress(1)).join();
    cluster
        .call(
            leader,
            AdminRpcs.TAG,
            TagChange.newBuilder().setWorker(workerAddress(1)).addAdd("gpu").build())
        .join();

    ClusterStatus status = failOver();

    assertThat(status.getApplicationStatusesList())
        .hasSize(301)
        .extracting(ApplicationStatus::getRegistration)
        .contains(
            Registration.newBuilder()
                .setApplication(enrolled)
                .setName("nightly")
                .setTenant("ads")
                .setUser("ann")
                .setTags("gpu")
                .build());
    assertThat(status.getWorkerStatuses(0).getTagsList()).containsExactly("gpu");
    assertThat(cluster.call(leader, HEARTBEAT, beat(worker(1, cluster.store()))).join().getDrain())
        .isTrue();
    assertThat(enrol(1).join().getApplication()).isEqualTo(enrolled);
  }

  @Test
  void rotatingSparesRunningJobsAndRevokingEndsThem() {
    refusal(DENIED, () -> enrol(1));
    changeKeys(Kind.ADD, 1).join();
    refusal(INVALID, () -> changeKeys(Kind.ADD, 2));
    Ticket ticket = enrol(1).join();
    ApplicationId id = ticket.getApplication();
    Network job = connect(Tickets.open(tenant(1), ticket));

    changeKeys(Kind.ROTATE_KEEPING_OLD, 2).join();
    enrol(1).join();
    changeKeys(Kind.REVOKE_OLD, 0).join();
    assertThat(refusal(DENIED, () -> enrol(1))).contains("rotated or revoked");
    enrol(2).join();
    changeKeys(Kind.ROTATE, 3).join();
    refusal(DENIED, () -> enrol(2));
    job.call(leader.address(), RENEW, renewal(id)).join();

    changeKeys(Kind.REVOKE, 0).join();
    refusal(DENIED, () -> enrol(3));
    refusal(RELEASED, () -> job.call(leader.address(), RENEW, renewal(id)));
  }

  @Test
  void aTokenCannotRegisterAnIssuedApplicationThatTheLeaderDoesNotKnow() {
    Ticket forgotten =
        Tickets.issue(Cluster.SERVER, new Principal.Tenant("ads", 1), application(1));
    Network job = connect(Tickets.open(tenant(1), forgotten));
    refusal(
        RELEASED,
        () -> job.call(leader.address(), REGISTER, registration(forgotten.getApplication())));
    refusal(DENIED, () -> job.call(leader.address(), ENROL, registration(application(1))));
  }

  @Test
  void neitherATenantNorItsJobIsAnOperator() {
    changeKeys(Kind.ADD, 1).join();
    Ticket ticket = enrol(1).join();
    for (Credential credential : List.of(tenant(1), Tickets.open(tenant(1), ticket))) {
      Network caller = connect(credential);
      Address at = leader.address();
      refusal(DENIED, () -> caller.call(at, AdminRpcs.CONFIGURE, setting("ads", "", KEY, "99")));
      refusal(
          DENIED,
          () ->
              caller.call(
                  at, AdminRpcs.CHANGE_KEYS, KeyChange.newBuilder().setTenant("bank").build()));
      refusal(DENIED, () -> caller.call(at, AdminRpcs.DRAIN, workerAddress(1)));
      refusal(DENIED, () -> caller.call(at, AdminRpcs.RELEASE, ticket.getApplication()));
      refusal(DENIED, () -> caller.call(at, AdminRpcs.RULES, Empty.getDefaultInstance()));
    }
  }

  private ClusterStatus failOver() throws IOException {
    leader.close();
    leader = cluster.start();
    return cluster.awaitLeading(leader.address());
  }

  private CompletableFuture<Empty> configure(SettingValues values) {
    return cluster.call(leader, AdminRpcs.CONFIGURE, values);
  }

  private String effective(String tenant, String user) {
    Scope scope = Scope.newBuilder().setTenant(tenant).setUser(user).build();
    return cluster.call(leader, AdminRpcs.SETTINGS, scope).join().getSettingsList().stream()
        .filter(setting -> setting.getKey().equals(KEY))
        .map(setting -> setting.getValue() + " " + setting.getLevel())
        .findFirst()
        .orElseThrow();
  }

  private CompletableFuture<Empty> changeKeys(Kind kind, long key) {
    return cluster.call(
        leader,
        AdminRpcs.CHANGE_KEYS,
        KeyChange.newBuilder().setTenant("ads").setKind(kind).setKey(key).build());
  }

  private CompletableFuture<Ticket> enrol(long key) {
    RegisterRequest request =
        registration(application(1)).toBuilder().setUser("ann").setTags("gpu").build();
    return connect(tenant(key)).call(leader.address(), ENROL, request);
  }

  private static Credential tenant(long key) {
    return Credential.parse(Cluster.SERVER.secretOf(new Principal.Tenant("ads", key)));
  }

  private Network connect(Credential credential) {
    NettyNetwork network = new NettyNetwork(credential);
    clients.add(network);
    return network;
  }
}
