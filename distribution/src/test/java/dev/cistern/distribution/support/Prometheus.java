package dev.cistern.distribution.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.cistern.testkit.spark.ChildProcess;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A real Prometheus with the shipped configuration and rules, which scrapes every second. */
public record Prometheus(ChildProcess child, Http http) implements AutoCloseable {
  public static Prometheus start(Path home, Path dir, List<Integer> ports)
      throws IOException, InterruptedException {
    String program = Programs.require("prometheus");
    Path shipped = home.resolve("deploy/prometheus");
    Files.copy(shipped.resolve("alerts.yaml"), dir.resolve("alerts.yaml"));
    String targets =
        Http.JSON.writeValueAsString(ports.stream().map(port -> "127.0.0.1:" + port).toList());
    Path config =
        Files.writeString(
            dir.resolve("prometheus.yaml"),
            Files.readString(shipped.resolve("prometheus.yaml"))
                .replace("15s", "1s")
                .replaceFirst("targets: .*", "targets: " + targets));
    int port;
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    ChildProcess child =
        ChildProcess.start(
            new ProcessBuilder(
                program,
                "--config.file=" + config,
                "--storage.tsdb.path=" + dir.resolve("series"),
                "--web.listen-address=127.0.0.1:" + port),
            dir.resolve("prometheus.log"));
    child.await("Prometheus", Programs.PATIENCE, () -> child.output().contains("Server is ready"));
    return new Prometheus(child, new Http(port, ""));
  }

  /** The value of each series, but for those that are not a number. */
  public List<Double> query(String query) throws IOException, InterruptedException {
    return http
        .get("/api/v1/query?query=" + URLEncoder.encode(query, UTF_8))
        .findValues("value")
        .stream()
        .map(sample -> sample.get(1))
        .map(JsonNode::asDouble)
        .filter(value -> !value.isNaN())
        .toList();
  }

  @Override
  public void close() {
    child.close();
  }
}
