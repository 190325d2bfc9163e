package dev.cistern.coordinator;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.curator.test.InstanceSpec;
import org.apache.curator.test.TestingServer;

/** Starts a ZooKeeper in this process. */
public final class LoopbackZooKeeper {
  private static final int TICK_MILLIS = 2_000;

  private LoopbackZooKeeper() {}

  public static TestingServer start(Path folder) throws Exception {
    Path data = Files.createDirectories(folder.resolve("zookeeper"));
    Map<String, Object> loopback =
        Map.of("clientPortAddress", "127.0.0.1", "admin.enableServer", "false");
    return new TestingServer(
        new InstanceSpec(
            data.toFile(), -1, -1, -1, false, -1, TICK_MILLIS, -1, loopback, "127.0.0.1"),
        true);
  }
}
