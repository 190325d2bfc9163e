package dev.cistern.distribution.support;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.cistern.distribution.support.Programs.Outcome;
import dev.cistern.testkit.spark.LocalCluster;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** A local cluster that was started from the tarball, as its operator reaches it. */
public record Site(Tarball tarball, LocalCluster cluster) implements AutoCloseable {
  public static final List<String> SERVERS =
      List.of("coordinator-1", "coordinator-2", "worker-1", "worker-2");

  public static Site start(Path dir) throws IOException, InterruptedException {
    Tarball tarball = Tarball.unpackIn(dir);
    LocalCluster.Builder cluster =
        LocalCluster.in(dir.resolve("cluster"))
            .from(tarball.home())
            .coordinators(2)
            .set("coordinator.http-port", "0")
            .set("worker.http-port", "0")
            .set("worker.segment-age", "500ms");
    return new Site(tarball, cluster.start());
  }

  public Outcome run(String... arguments) throws IOException, InterruptedException {
    String config = "--config=" + cluster.dir().resolve("cistern.yaml");
    return Programs.run(Programs.with(tarball.command(arguments), config));
  }

  public JsonNode json(String... arguments) throws IOException, InterruptedException {
    String[] all = Programs.with(List.of(arguments), "--json").toArray(String[]::new);
    return Http.JSON.readTree(run(all).succeeded());
  }

  /** A server's {@code port} or {@code http-port}. */
  public int port(String server, String key) throws IOException {
    JsonNode settings = new YAMLMapper().readTree(cluster.dir().resolve(server + ".yaml").toFile());
    return settings.get(server.replaceFirst("-\\d+", "." + key)).asInt();
  }

  public Http http(String server, String token) throws IOException {
    return new Http(port(server, "http-port"), token);
  }

  public String address(String server) throws IOException {
    return "127.0.0.1:" + port(server, "port");
  }

  @Override
  public void close() {
    cluster.close();
  }
}
