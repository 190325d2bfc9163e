package dev.cistern.distribution;

import static dev.cistern.distribution.support.Programs.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.cistern.core.server.Parts;
import dev.cistern.distribution.support.Browser;
import dev.cistern.distribution.support.Http;
import dev.cistern.distribution.support.Programs;
import dev.cistern.distribution.support.Prometheus;
import dev.cistern.distribution.support.Site;
import dev.cistern.distribution.support.SparkJob;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer.OrderAnnotation;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestInstance.Lifecycle;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** An operator's day with one cluster from the tarball and one Spark job. Harm comes last. */
@TestInstance(Lifecycle.PER_CLASS)
@TestMethodOrder(OrderAnnotation.class)
@Timeout(900)
class OperatorIT {
  private static final String NAME = "<b>sales</b> & \"März\"";
  private static final String API = "/api/v1";

  private final Parts parts = new Parts();
  private Path dir;
  private Site site;
  private Prometheus prometheus;
  private SparkJob job;
  private Http admin;

  @BeforeAll
  void writeAShuffle(@TempDir(cleanup = CleanupMode.ON_SUCCESS) Path dir) throws Exception {
    this.dir = dir;
    List<String> submit = SparkJob.submit();
    site = parts.add(Site.start(dir));
    List<Integer> ports = new ArrayList<>();
    for (String server : Site.SERVERS) {
      ports.add(site.port(server, "http-port"));
    }
    prometheus = parts.add(Prometheus.start(site.tarball().home(), dir, ports));
    Path properties = site.cluster().dir().resolve("spark.properties");
    Files.writeString(properties, "spark.app.name=" + NAME + "\n", StandardOpenOption.APPEND);
    job = parts.add(SparkJob.start(Programs.with(submit, "--properties-file=" + properties), dir));
    admin = site.http("coordinator-1", site.run("token", "--admin").succeeded().strip());
    await().atMost(PATIENCE).until(() -> prometheus.query("up == 1").size() == ports.size());
    assertThat(job.run("write")).isEqualTo("written");
    assertThat(site.run("status", "--wait-offloaded").succeeded()).contains("costs nothing");
  }

  @AfterAll
  void stop() {
    parts.close();
  }

  @Test
  @Order(1)
  void theCommandsShowTheShuffle() throws Exception {
    assertThat(site.json("apps").findValuesAsText("name"))
        .singleElement()
        .asString()
        .startsWith(NAME);
    assertThat(site.run("workers").succeeded())
        .containsPattern(site.address("worker-2") + " +healthy .*worker-2");

    JsonNode shuffle = site.json("shuffles").get(0);
    assertThat(shuffle.get("storedBytes").asLong())
        .isGreaterThan(3_000_000)
        .isEqualTo(shuffle.get("bytes").asLong());
    assertThat(shuffle.get("storeWrites").asInt()).isEqualTo(files(store()).size());
    assertThat(shuffle.get("partitions").asInt()).isEqualTo(16);
    assertThat(shuffle.get("skew").asDouble()).isBetween(7.0, 9.0);
  }

  @Test
  @Order(2)
  void inspectReadsAStoreAndADiskAndFindsDamage() throws Exception {
    Path object = files(store()).get(0);
    String key = store().relativize(object).toString();
    JsonNode stored = site.json("inspect", "--key", key);
    assertThat(key).contains(stored.get("slot").asText() + "/" + stored.get("positions").asText());
    assertThat(stored.get("bytes").asLong()).isEqualTo(Files.size(object));
    assertThat(site.run("inspect", "--key", "cistern/").succeeded()).contains(key);

    await().atMost(PATIENCE).until(() -> !segmentsOnDisk().isEmpty());
    assertThat(site.run("inspect", segmentsOnDisk().get(0).toString()).succeeded())
        .contains("all pass");
    byte[] bytes = Files.readAllBytes(object);
    bytes[40] ^= 1;
    Path damaged = Files.write(dir.resolve("damaged"), bytes);
    assertThat(site.run("inspect", damaged.toString()).failed()).contains("checksum");
    assertThat(site.run("inspect", "pom.xml").failed()).contains("not a whole segment");
  }

  @Test
  @Order(3)
  void theDoctorPassesASoundClusterAndExplainsFaults() throws Exception {
    List<Path> before = files(store());
    JsonNode sound = site.json("doctor", "--set=worker.dirs=" + site.cluster().workerDir(1));
    assertThat(sound.findValuesAsText("result")).hasSize(10).containsOnly("ok");
    assertThat(sound.findValuesAsText("detail")).contains("leads", "stands by");
    assertThat(files(store())).isEqualTo(before);

    Programs.Outcome faulty =
        site.run("doctor", "--set=secret=another", "--set=worker.dirs=pom.xml/cache");
    assertThat(faulty.failed()).contains("4 of 9 checks failed");
    assertThat(faulty.output()).contains("same secret", "correct worker.dirs");
  }

  @Test
  @Order(4)
  void anyCoordinatorAnswersButOnlyToAToken() throws Exception {
    String token = site.run("token").succeeded().strip();
    String exclude = API + "/workers/" + site.address("worker-1") + "/exclude";
    for (String server : List.of("coordinator-1", "coordinator-2")) {
      Http reader = site.http(server, token);
      assertThat(reader.get(API + "/cluster").get("readyWorkers").asInt()).isEqualTo(2);
      assertThat(reader.get(API + "/leader")).isEqualTo(admin.get(API + "/leader"));
      assertThat(reader.status("POST", exclude)).isEqualTo(403);
      assertThat(site.http(server, "").status("GET", API + "/cluster")).isEqualTo(401);
    }
    for (String server : Site.SERVERS) {
      Http anyone = site.http(server, "");
      assertThat(anyone.status("GET", "/health")).isEqualTo(200);
      await().atMost(PATIENCE).until(() -> anyone.status("GET", "/ready") == 200);
    }
  }

  @Test
  @Order(5)
  void theApiPagesAndChanges() throws Exception {
    JsonNode second = admin.get(API + "/workers?offset=1&limit=1");
    assertThat(second.get("total").asInt()).isEqualTo(2);
    assertThat(second.findValuesAsText("address"))
        .isEqualTo(admin.get(API + "/workers").findValuesAsText("address").subList(1, 2));
    assertThat(admin.status("GET", API + "/workers?limit=1001")).isEqualTo(400);
    assertThat(admin.status("GET", API + "/workers/127.0.0.1:1")).isEqualTo(404);
    assertThat(admin.get(API + "/tenants").findValues("storedBytes")).hasSize(1);

    String worker = API + "/workers/" + site.address("worker-1");
    assertThat(admin.json("POST", worker + "/exclude").get("state").asText()).isEqualTo("excluded");
    assertThat(admin.json("POST", worker + "/include").get("state").asText()).isEqualTo("ready");
    admin.json("PUT", worker + "/tags/env=test");
    assertThat(admin.get(API + "/tags").findValuesAsText("tag")).containsExactly("env=test");
    assertThat(admin.json("DELETE", worker + "/tags/env=test").get("tags")).isEmpty();

    String quota = API + "/settings/quota.tenant.stored-bytes?tenant=sales";
    assertThat(admin.send("PUT", quota, "lots").statusCode()).isEqualTo(400);
    assertThat(admin.send("PUT", quota, "5GiB").statusCode()).isEqualTo(204);
    assertThat(admin.get(API + "/settings?tenant=sales").toString())
        .contains("\"value\":\"5GiB\",\"level\":\"TENANT\"");
    assertThat(admin.status("DELETE", quota)).isEqualTo(204);
    assertThat(admin.get(API + "/settings?tenant=sales").toString()).doesNotContain("5GiB");
  }

  @Test
  @Order(6)
  void thePageShowsNamesAsText() throws Exception {
    await().atMost(PATIENCE).until(() -> admin.get(API + "/history").get("samples").size() >= 2);
    String link = site.run("token", "--link").succeeded().strip();

    assertThat(Browser.open(link, dir, Path.of("target/page.png")))
        .contains(">&lt;b&gt;sales&lt;/b&gt; &amp; \"März\" (")
        .contains("costs nothing", site.address("worker-1"), "<polyline", " of 16)")
        .doesNotContain("</b> &amp; \"März\"", "class=\"stale\"");
  }

  @Test
  @Order(7)
  void theJobGoesOnBesideAnExcludedWorker() throws Exception {
    String worker = site.address("worker-1");
    assertThat(site.run("exclude", worker).succeeded()).contains(worker + " is excluded");
    assertThat(job.run("read")).isEqualTo("right");
    assertThat(job.hasResubmitted()).isFalse();
    assertThat(site.json("include", worker).get("state").asText()).isEqualTo("ready");
    assertThat(site.run("drain", "127.0.0.1:1").failed()).contains("127.0.0.1:1");
  }

  @Test
  @Order(8)
  void everyShippedQueryReturnsData() throws Exception {
    Path dashboard = site.tarball().home().resolve("deploy/grafana/cistern.json");
    List<String> panels = Http.JSON.readTree(dashboard.toFile()).findValuesAsText("expr");
    List<String> alerts = prometheus.http().get(API + "/rules").findValuesAsText("query");
    assertThat(panels).hasSizeGreaterThan(30);
    assertThat(alerts).hasSize(9);
    List<String> queries =
        Stream.concat(
                panels.stream().map(query -> query.replaceAll("\\$__\\w+", "1h")),
                alerts.stream().map(query -> query.replaceFirst(" [<>] [\\d.]+$", "")))
            .toList();

    for (String query : queries) {
      await(query).atMost(PATIENCE).until(() -> !prometheus.query(query).isEmpty());
    }
    assertThat(prometheus.query("sum(cistern_leader)")).containsExactly(1.0);
    assertThat(prometheus.query("sum(cistern_lost_attempts_total)")).containsExactly(0.0);
  }

  @Test
  @Order(9)
  void lostOutputRaisesAlerts() throws Exception {
    site.cluster().worker(1).destroyForcibly();
    for (Path object : files(store())) {
      Files.delete(object);
    }
    assertThat(job.run("read")).isEqualTo("right");
    assertThat(job.hasResubmitted()).isTrue();

    for (String alert : List.of("CisternServerDown", "CisternAttemptsLost")) {
      String raised = "ALERTS{alertname=\"" + alert + "\"}";
      await(alert).atMost(PATIENCE).until(() -> prometheus.query(raised).size() == 1);
    }
  }

  @Test
  @Order(10)
  void releaseEndsTheApplication() throws Exception {
    String id = admin.get(API + "/applications").findValue("id").asText();
    assertThat(admin.get(API + "/applications/" + id + "/shuffles").get("items")).isNotEmpty();

    assertThat(admin.status("DELETE", API + "/applications/" + id)).isEqualTo(204);
    assertThat(admin.status("GET", API + "/applications/" + id)).isEqualTo(404);
    assertThat(site.run("release", "0".repeat(32)).failed()).contains("0".repeat(32));
    await().atMost(PATIENCE).ignoreExceptions().until(() -> files(store()).isEmpty());
  }

  private Path store() {
    return site.cluster().dir().resolve("store");
  }

  private List<Path> segmentsOnDisk() throws Exception {
    // A file is whole once it is counted as a shuffle's.
    return admin.get(API + "/shuffles").at("/items/0/diskBytes").asLong()
            < admin.get(API + "/shuffles").at("/items/0/bytes").asLong()
        ? List.of()
        : files(site.cluster().workerDir(1)).stream()
            .filter(file -> file.toString().endsWith(".segment"))
            .toList();
  }

  private static List<Path> files(Path folder) throws IOException {
    try (Stream<Path> all = Files.walk(folder)) {
      return all.filter(Files::isRegularFile).sorted().toList();
    }
  }
}
