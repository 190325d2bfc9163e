package dev.cistern.it.tenancy;

import static org.apache.spark.sql.functions.col;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import dev.cistern.client.Application;
import dev.cistern.client.ApplicationHandle;
import dev.cistern.core.model.Addresses;
import dev.cistern.core.model.CisternException;
import dev.cistern.core.model.Ids;
import dev.cistern.core.rpc.AdminRpcs;
import dev.cistern.core.rpc.CoordinatorRpcs;
import dev.cistern.core.rpc.LifecycleRpcs;
import dev.cistern.core.rpc.Rpc;
import dev.cistern.core.rpc.WorkerRpcs;
import dev.cistern.core.settings.ClusterSettings;
import dev.cistern.core.transport.Credential;
import dev.cistern.core.transport.Tls;
import dev.cistern.core.wire.Address;
import dev.cistern.core.wire.ApplicationId;
import dev.cistern.core.wire.ApplicationStatus;
import dev.cistern.core.wire.BeginRequest;
import dev.cistern.core.wire.ErrorCode;
import dev.cistern.core.wire.ProbeRequest;
import dev.cistern.core.wire.PushRequest;
import dev.cistern.core.wire.ReadRequest;
import dev.cistern.core.wire.ReplicateRequest;
import dev.cistern.core.wire.ReserveRequest;
import dev.cistern.core.wire.ShuffleKey;
import dev.cistern.core.wire.ShuffleName;
import dev.cistern.core.wire.SlotId;
import dev.cistern.core.wire.WorkerReport;
import dev.cistern.core.wire.WorkerStatus;
import dev.cistern.it.support.Cluster;
import dev.cistern.it.support.Fixtures;
import dev.cistern.it.support.Fixtures.StoreKind;
import dev.cistern.it.support.Shuffle;
import dev.cistern.it.support.Spark;
import dev.cistern.testkit.Certificates;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.apache.spark.Dependency;
import org.apache.spark.HashPartitioner;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.api.java.JavaSparkContext;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.extension.ExtendWith;
import scala.Tuple2;

/** Two workers and a coordinator, all with TLS. Each test has tenants of its own. */
@ExtendWith(Fixtures.Resolver.class)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
final class TenantsIT {
  private static final Duration SOON = Duration.ofMinutes(1);

  private final Cluster cluster;
  private final Operator operator;

  TenantsIT(Fixtures fixtures) throws Exception {
    Map<String, String> settings =
        new HashMap<>(Certificates.forLoopback(Fixtures.newFolder("tls")));
    settings.putAll(Map.of("worker.tags", "env=production", "worker.memory", "16MiB"));
    cluster = Cluster.start("tenants", 2, fixtures.newStore(StoreKind.FOLDER), settings);
    operator = new Operator(cluster);
  }

  @AfterAll
  void stop() {
    cluster.close();
  }

  @Test
  void twoTenantsCannotReadWriteOrReleaseEachOthersShuffles() throws Exception {
    Map<String, String> secrets =
        Map.of("ads", operator.addTenant("ads"), "bank", operator.addTenant("bank"));
    for (String victim : secrets.keySet()) {
      String other = secrets.get(victim.equals("ads") ? "bank" : "ads");
      try (Spark spark = operator.job(secrets.get(victim))) {
        Shuffle shuffle = Shuffle.noise(spark, 2, 8, 4).runMapStage();
        assertThat(Ids.text(applicationOf(victim).getRegistration().getApplication()))
            .isEqualTo(runningJob(spark).id());
        intrude(other, runningJob(spark));
        shuffle.assertRightAnswerWithNoRerun();
      }
    }
    List<String> all = new ArrayList<>(secrets.values());
    all.add(operator.settings().get(ClusterSettings.SECRET));
    for (String server : List.of("coordinator-1", "worker-1", "worker-2")) {
      assertThat(cluster.local().dir().resolve(server + ".log"))
          .content()
          .isNotEmpty()
          .doesNotContain(all);
    }
  }

  @Test
  @Tag("long")
  void aRotatedSecretStartsNoJobAndRevokingDeletesWhatIsRunning() throws Exception {
    String first = operator.addTenant("lab");
    Path file = Files.writeString(Fixtures.newFolder("secret").resolve("lab"), first + "\n");
    try (Spark spark = operator.job("file:" + file)) {
      operator.run("tenant", "rotate", "lab");
      assertThatThrownBy(() -> start(first).close()).hasMessageContaining("rotated or revoked");
      Shuffle.noise(spark, 2, 4, 4).assertRightAnswerWithNoRerun();

      operator.run("tenant", "revoke", "lab");
      assertThatThrownBy(() -> Shuffle.noise(spark, 1, 1, 1).runMapStage())
          .hasMessageContaining("revoked");
      awaitSlots(0, 0);
    }
  }

  @Test
  @Tag("long")
  void tagsChooseTheWorkersAndADrainEmptiesOne() throws Exception {
    Address east = operator.status().getWorkers(0).getAddress();
    Address west = operator.status().getWorkers(1).getAddress();
    try (Spark spark =
        operator.job(
            operator.addTenant("geo"),
            "tags",
            "env:production region:{us-east, us-west}",
            "timeout",
            "30s")) {
      assertThatThrownBy(() -> Shuffle.noise(spark, 1, 1, 1).runMapStage())
          .hasMessageContaining("No worker matches the tags");

      assertThat(operator.run("tags", "add", Addresses.text(east), "region=us-east"))
          .endsWith("env=production,region=us-east");
      operator.run("tags", "add", Addresses.text(west), "region=us-west", "sandbox=yes");
      operator.run("config", "set", "placement.tags", "sandbox:!yes", "--tenant=geo");
      // More than the worker's memory, so that part of it is sent from files.
      Shuffle onEast = Shuffle.noise(spark, 24, 8, 4).runMapStage();
      awaitSlots(1, 0);

      operator.run("config", "unset", "placement.tags", "--tenant=geo");
      operator.call(AdminRpcs.DRAIN, east, WorkerStatus.class);
      await()
          .atMost(SOON)
          .until(
              () ->
                  operator.status().getWorkerStatuses(0).getState() == WorkerStatus.State.DRAINED);
      assertThat(cluster.store().bytes()).isGreaterThan(24L << 20);
      Shuffle onWest = Shuffle.noise(spark, 1, 8, 4).runMapStage();
      awaitSlots(1, 1);
      onEast.assertRightAnswer();
      onWest.assertRightAnswer();

      onEast.release();
      await().atMost(SOON).until(() -> operator.status().getAverageSlotBytes() < 32 << 20);
      assertThat(operator.status().getWorkerStatuses(1).getSlotCount()).isPositive();
    } finally {
      operator.call(AdminRpcs.INCLUDE, east, WorkerStatus.class);
    }
    await().atMost(SOON).until(() -> operator.status().getWorkers(0).getAcceptsSlots());
  }

  @Test
  @Tag("long")
  void eachQuotaFailsAJobByNameAndFollowsItsSetting() throws Exception {
    String limits =
        """
        tenants:
          shop:
            quota.tenant.shuffles: 1
            quota.user.cached-bytes: 1GiB
            users:
              ann.lee:
                quota: {user: {cached-bytes: 3MiB}}
        """;
    operator.run(
        "config",
        "import",
        Files.writeString(Fixtures.newFolder("import").resolve("limits.yaml"), limits).toString());
    assertThat(operator.run("config", "get", "--tenant=shop", "--user=ann.lee"))
        .containsPattern("quota.user.cached-bytes +3MiB +TENANT_USER")
        .containsPattern("quota.tenant.shuffles +1 +TENANT\n")
        .containsPattern("placement.strategy +load-aware +DEFAULT");

    try (Spark spark = operator.job(operator.addTenant("shop"), "user", "ann.lee")) {
      Shuffle first = Shuffle.noise(spark, 1, 2, 2).runMapStage();
      assertThatThrownBy(() -> Shuffle.noise(spark, 1, 1, 1).runMapStage())
          .hasMessageContaining("quota.tenant.shuffles = 1 (TENANT)");
      first.release();

      // It has its slot before it is over the limit, so only a worker can stop it.
      assertThatThrownBy(
              () ->
                  Shuffle.noiseRows(spark, 8 << 10, 1)
                      .repartition(2, col("key"))
                      .foreach(row -> {}))
          .hasMessageContaining(
              "User ann.lee of tenant shop is over the limit quota.user.cached-bytes");

      operator.run("config", "set", "quota.tenant.stored-bytes", "1MiB", "--tenant=shop");
      operator.run(
          "config",
          "set",
          "quota.user.cached-bytes",
          "unlimited",
          "--tenant=shop",
          "--user=ann.lee");
      await().atMost(SOON).until(() -> applicationOf("shop").getUsage().getStoredBytes() > 1 << 20);
      assertThatThrownBy(() -> Shuffle.noise(spark, 1, 1, 1).runMapStage())
          .hasMessageContaining("quota.tenant.stored-bytes = 1MiB (TENANT)");
      assertThat(operator.run("tenant", "list"))
          .containsPattern("shop +1 +1 .* of 1.0 MiB +1 of 1");
    }
  }

  /** Tries every call on the victim's shuffle, with a tenant's secret and with what that yields. */
  private void intrude(String secret, ApplicationHandle job) throws IOException {
    ApplicationId victim = Ids.parseApplication(job.id()).orElseThrow();
    Address driver = Addresses.of(job.host(), job.port());
    ShuffleKey shuffle = Ids.shuffle(victim, 0, 0);
    SlotId slot = Ids.slot(shuffle, 0);
    ShuffleName name = ShuffleName.newBuilder().setApplication(victim).build();
    // Even with the driver's certificate, which is no secret.
    Tls tls = Tls.trusting(job.trusted());
    try (Application own = start(secret)) {
      ApplicationHandle handle = own.handle();
      byte[] token = HexFormat.of().parseHex(handle.token());
      for (Credential credential :
          List.of(
              Credential.parse(secret),
              Credential.application(Ids.parseApplication(handle.id()).orElseThrow(), token),
              Credential.application(victim, token))) {
        try (Caller caller = new Caller(credential, tls)) {
          for (WorkerReport worker : operator.status().getWorkersList()) {
            Address at = worker.getAddress();
            assertDenied(
                caller, at, WorkerRpcs.READ, ReadRequest.newBuilder().setSlot(slot).build());
            assertDenied(
                caller, at, WorkerRpcs.PROBE, ProbeRequest.newBuilder().setSlot(slot).build());
            assertDenied(
                caller, at, WorkerRpcs.RESERVE, ReserveRequest.newBuilder().setSlot(slot).build());
            assertDenied(
                caller, at, WorkerRpcs.PUSH, PushRequest.newBuilder().setSlot(slot).build());
            assertDenied(
                caller,
                at,
                WorkerRpcs.REPLICATE,
                ReplicateRequest.newBuilder().setSlot(slot).build());
            assertDenied(caller, at, WorkerRpcs.RELEASE, shuffle);
          }
          assertDenied(caller, operator.coordinator(), CoordinatorRpcs.END, victim);
          assertDenied(caller, operator.coordinator(), AdminRpcs.RELEASE, victim);
          assertDenied(caller, driver, LifecycleRpcs.PLAN, name);
          assertDenied(
              caller,
              driver,
              LifecycleRpcs.BEGIN,
              BeginRequest.newBuilder().setApplication(victim).build());
        }
      }
    }
  }

  private static void assertDenied(Caller caller, Address at, Rpc<?, ?> rpc, Object request) {
    assertThat(catchThrowable(() -> caller.call(at, rpc, request)))
        .as("call %d", rpc.id())
        .isInstanceOfSatisfying(
            CisternException.class,
            refusal -> assertThat(refusal.code()).isEqualTo(ErrorCode.DENIED))
        .message()
        .containsAnyOf("only its own data", "only start applications", "different secrets");
  }

  private static ApplicationHandle runningJob(Spark spark) throws ReflectiveOperationException {
    Dependency<?> shuffle =
        JavaSparkContext.fromSparkContext(spark.sql().sparkContext())
            .parallelizePairs(List.of(new Tuple2<>(0, 0)))
            .partitionBy(new HashPartitioner(1))
            .rdd()
            .dependencies()
            .head();
    Object handle = ((ShuffleDependency<?, ?, ?>) shuffle).shuffleHandle();
    return (ApplicationHandle) handle.getClass().getMethod("application").invoke(handle);
  }

  private Application start(String secret) throws IOException {
    return Application.start(
        operator.settings(secret), "other", "127.0.0.1", "127.0.0.1", (shuffle, readable) -> {});
  }

  private ApplicationStatus applicationOf(String tenant) throws IOException {
    return operator.status().getApplicationStatusesList().stream()
        .filter(application -> application.getRegistration().getTenant().equals(tenant))
        .findFirst()
        .orElseThrow();
  }

  private void awaitSlots(Integer... counts) {
    await()
        .atMost(SOON)
        .untilAsserted(
            () ->
                assertThat(operator.status().getWorkersList().stream().map(WorkerReport::getSlots))
                    .containsExactly(counts));
  }
}
