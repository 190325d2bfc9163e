package dev.cistern.benchmarks.systems;

import com.google.common.base.Splitter;
import dev.cistern.testkit.spark.ChildProcess;
import dev.cistern.testkit.spark.LocalCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.commons.io.FileUtils;

/** {@code cistern local}, with a worker for each copy of the data. */
final class CisternCluster implements Shuffle {
  static final String MANAGER_CLASS = "dev.cistern.spark.CisternShuffleManager";

  private final LocalCluster cluster;
  private final Map<String, String> sparkSettings;
  private final ProcessHandle coordinator;
  private final List<ProcessHandle> workers = new ArrayList<>();
  private final List<ChildProcess> replacements = new ArrayList<>();

  CisternCluster(Setup setup, ExternalStore store, int copies)
      throws IOException, InterruptedException {
    this(setup, store, copies, Map.of());
  }

  CisternCluster(Setup setup, ExternalStore store, int copies, Map<String, String> tls)
      throws IOException, InterruptedException {
    Map<String, String> settings = new HashMap<>(store.settings());
    // With metrics, as users run it.
    settings.put("coordinator.http-port", "0");
    settings.put("worker.http-port", "0");
    settings.putAll(tls);
    settings.put("worker.heap", "1GiB");
    settings.put("worker.memory", "1GiB");
    settings.putAll(setup.cisternSettings());
    cluster =
        LocalCluster.in(setup.dir().resolve("cluster"))
            .workers(copies)
            .coordinators(1)
            .store(store.uri())
            .set(settings)
            .environment("CISTERN_WORKER_OPTS", String.join(" ", setup.workerOptions()))
            .start();
    sparkSettings = new HashMap<>(cluster.sparkProperties());
    sparkSettings.put(MANAGER, MANAGER_CLASS);
    sparkSettings.put("spark.cistern.replicas", Integer.toString(copies));
    coordinator = cluster.coordinator(1);
    for (int number = 1; number <= copies; number++) {
      workers.add(cluster.worker(number));
    }
  }

  static List<String> clientJars() {
    return List.of(
        LocalCluster.projectHome().resolve("client-spark/target/cistern-spark.jar").toString());
  }

  @Override
  public Map<String, String> sparkSettings() {
    return sparkSettings;
  }

  @Override
  public List<String> jars() {
    return clientJars();
  }

  @Override
  public List<ProcessHandle> workers() {
    return List.copyOf(workers);
  }

  @Override
  public List<ProcessHandle> coordinators() {
    return List.of(coordinator);
  }

  @Override
  public List<Path> dataDirs() {
    return IntStream.rangeClosed(1, workers.size()).mapToObj(cluster::workerDir).toList();
  }

  /** Deleting the files alone would leave a worker its memory and whatever it holds open. */
  @Override
  public void wipeWorkers() throws IOException {
    for (int number = 1; number <= workers.size(); number++) {
      ProcessHandle old = workers.get(number - 1);
      String commandLine = Files.readString(Path.of("/proc/" + old.pid() + "/cmdline"));
      old.destroyForcibly();
      old.onExit().join();
      FileUtils.cleanDirectory(cluster.workerDir(number).toFile());
      ChildProcess fresh =
          ChildProcess.start(
              new ProcessBuilder(Splitter.on('\0').omitEmptyStrings().splitToList(commandLine)),
              cluster.dir().resolve("replacement-" + (replacements.size() + 1) + ".log"));
      replacements.add(fresh);
      workers.set(number - 1, fresh.process().toHandle());
    }
  }

  @Override
  public void close() {
    replacements.forEach(ChildProcess::close);
    cluster.close();
  }
}
