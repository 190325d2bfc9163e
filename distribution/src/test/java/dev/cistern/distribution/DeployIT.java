package dev.cistern.distribution;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.cistern.cli.config.KnownSettings;
import dev.cistern.cli.config.Sources;
import dev.cistern.distribution.support.Programs;
import dev.cistern.testkit.spark.LocalCluster;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Checks what can be checked of {@code deploy/} without a container engine. */
class DeployIT {
  private static final Path DEPLOY = LocalCluster.projectHome().resolve("deploy");
  private static final String CHART = DEPLOY.resolve("helm/cistern").toString();
  private static final String VALUES =
      "--set=existingSecret=s,tlsSecret=t,settings.zookeeper=zk:2181,settings.store=none";

  @Test
  void theChartGivesValidSettingsAndTimeToDrain(@TempDir Path dir) throws Exception {
    String helm = Programs.require("helm");
    Programs.run(List.of(helm, "lint", "--strict", CHART, VALUES)).succeeded();
    assertThat(Programs.run(List.of(helm, "template", CHART)).errors()).contains("Set ");
    String manifests = Programs.run(List.of(helm, "template", "c", CHART, VALUES)).succeeded();
    assertNamesOnlyKnownSettings(manifests);

    List<JsonNode> objects =
        new YAMLMapper().readerFor(JsonNode.class).<JsonNode>readValues(manifests).readAll();
    String settings = find(objects, "ConfigMap", "c-config").at("/data/cistern.yaml").asText();
    assertThat(settings).contains("worker.drain-timeout: 300s", "c-coordinator-1.c-coordinator.");
    Path config = Files.writeString(dir.resolve("cistern.yaml"), settings);
    String cistern = LocalCluster.projectHome().resolve("bin/cistern").toString();
    assertThat(
            Programs.run(List.of(cistern, "worker", "--print-jvm-options", "--config=" + config))
                .succeeded())
        .contains("-XX:MaxDirectMemorySize=4352m");
    JsonNode worker = find(objects, "StatefulSet", "c-worker");
    assertThat(worker.findValue("terminationGracePeriodSeconds").asInt()).isEqualTo(330);
    assertThat(find(objects, "PodDisruptionBudget", "c-worker").at("/spec/selector"))
        .isEqualTo(worker.at("/spec/selector"));
  }

  @Test
  void theComposeFileIsValid() throws Exception {
    ProcessBuilder compose =
        new ProcessBuilder(Programs.require("docker-compose"), "config").directory(DEPLOY.toFile());
    compose.environment().put("CISTERN_SECRET", "secret");
    compose.environment().put("MINIO_PASSWORD", "password");

    assertNamesOnlyKnownSettings(Programs.run(compose).succeeded());
    assertNamesOnlyKnownSettings(Files.readString(DEPLOY.resolve("Dockerfile")));
  }

  /** A server would ignore a misspelt variable. */
  private static void assertNamesOnlyKnownSettings(String text) {
    assertThat(Pattern.compile("CISTERN_\\w+").matcher(text).results().map(MatchResult::group))
        .isNotEmpty()
        .isSubsetOf(KnownSettings.all().stream().map(key -> Sources.variable(key.key())).toList());
  }

  private static JsonNode find(List<JsonNode> objects, String kind, String name) {
    return objects.stream()
        .filter(object -> object.path("kind").asText().equals(kind))
        .filter(object -> object.at("/metadata/name").asText().equals(name))
        .findAny()
        .orElseThrow();
  }
}
