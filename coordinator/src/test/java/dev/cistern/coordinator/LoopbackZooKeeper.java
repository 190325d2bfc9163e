package dev.cistern.coordinator;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.apache.curator.test.InstanceSpec;
import org.apache.curator.test.TestingServer;

/** Starts a ZooKeeper in this process. */
public final class LoopbackZooKeeper {
  private static final int TICK_MILLIS = 2_000;

  private LoopbackZooKeeper() {}

  public static TestingServer start(Path folder) throws Exception {
    return start(folder, Map.of());
  }

  static TestingServer start(Path folder, Map<String, String> more) throws Exception {
    Path data = Files.createDirectories(folder.resolve("zookeeper"));
    Map<String, Object> loopback =
        new HashMap<>(Map.of("clientPortAddress", "127.0.0.1", "admin.enableServer", "false"));
    loopback.putAll(more);
    return new TestingServer(
        new InstanceSpec(
            data.toFile(), -1, -1, -1, false, -1, TICK_MILLIS, -1, loopback, "127.0.0.1"),
        true);
  }
}
