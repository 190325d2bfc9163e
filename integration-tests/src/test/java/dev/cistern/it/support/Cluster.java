package dev.cistern.it.support;

import dev.cistern.testkit.spark.LocalCluster;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.FileUtils;

/** A local cluster, with what an operator can see of it and do to it. */
public record Cluster(LocalCluster local, TestStore store) implements AutoCloseable {
  /** One line of {@code cistern status}, whose sizes are rounded. */
  public record Worker(String state, int slots, long memoryBytes, long fetchedBytes) {}

  public static Cluster start(
      String name, int workers, TestStore store, Map<String, String> settings) throws Exception {
    return start(Fixtures.newFolder(name), workers, store, settings);
  }

  public static Cluster start(Path dir, int workers, TestStore store, Map<String, String> settings)
      throws Exception {
    Map<String, String> others = new HashMap<>(store.settings());
    String uri = others.remove("store");
    return new Cluster(
        LocalCluster.in(dir).workers(workers).store(uri).set(others).set(settings).start(), store);
  }

  public Spark spark() throws IOException {
    return spark(Map.of());
  }

  /** An application in this JVM that shuffles through the cluster. */
  public Spark spark(Map<String, String> more) throws IOException {
    Map<String, String> properties = new HashMap<>(local.sparkProperties());
    properties.putAll(more);
    return Spark.local(properties);
  }

  public List<Worker> awaitOffload() throws Exception {
    return status("--wait-offloaded", "--timeout", "2m");
  }

  public List<Worker> status(String... options) throws Exception {
    List<String> arguments =
        new ArrayList<>(
            List.of("status", "--config", local.dir().resolve("cistern.yaml").toString()));
    Collections.addAll(arguments, options);
    List<String[]> rows =
        Command.cistern(arguments)
            .lines()
            .dropWhile(line -> !line.startsWith("WORKER"))
            .map(line -> line.split(" {2,}"))
            .toList();
    List<String> header = List.of(rows.get(0));
    return rows.stream()
        .skip(1)
        .map(
            row ->
                new Worker(
                    row[header.indexOf("STATE")],
                    Integer.parseInt(row[header.indexOf("SLOTS")]),
                    bytes(row[header.indexOf("MEMORY")]),
                    bytes(row[header.indexOf("FETCHED")])))
        .toList();
  }

  /** SIGKILL, and the loss of the worker's disk. */
  public void killAndWipe(int worker) throws IOException {
    ProcessHandle process = local.worker(worker);
    process.destroyForcibly();
    process.onExit().join();
    FileUtils.deleteDirectory(local.workerDir(worker).toFile());
  }

  @Override
  public void close() {
    local.close();
  }

  private static long bytes(String size) {
    String[] parts = size.split(" ", -1);
    return (long)
        (Double.parseDouble(parts[0]) * Math.pow(1024, "BKMGT".indexOf(parts[1].charAt(0))));
  }
}
