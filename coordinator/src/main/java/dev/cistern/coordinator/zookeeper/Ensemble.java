package dev.cistern.coordinator.zookeeper;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cistern.core.settings.SettingException;
import dev.cistern.core.transport.Credential;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.CuratorFrameworkFactory;
import org.apache.curator.retry.ExponentialBackoffRetry;
import org.apache.zookeeper.ClientCnxnSocketNetty;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.client.ZKClientConfig;
import org.apache.zookeeper.data.Stat;

/** A connection to ZooKeeper, logged in as one cluster. It reconnects for as long as it is open. */
public final class Ensemble implements AutoCloseable {
  // ZooKeeper may add one of its ticks, 2 s by default, and a failover must take under 10 s.
  private static final int SESSION_MILLIS = 6_000;
  private static final int CONNECT_MILLIS = 5_000;

  private final CuratorFramework client;
  private final Znodes znodes;

  private Ensemble(CuratorFramework client, Znodes znodes) {
    this.client = client;
    this.znodes = znodes;
  }

  /**
   * Connects, and creates the cluster's znodes if this is its first start.
   *
   * @throws SettingException if ZooKeeper does not answer, or refuses
   */
  public static Ensemble connect(
      String servers, String cluster, Credential credential, Optional<String> trustFile)
      throws IOException {
    Znodes znodes = new Znodes(cluster);
    CuratorFramework client =
        CuratorFrameworkFactory.builder()
            .connectString(servers)
            .zkClientConfig(clientConfig(trustFile))
            .ensembleTracker(false)
            .sessionTimeoutMs(SESSION_MILLIS)
            .connectionTimeoutMs(CONNECT_MILLIS)
            .retryPolicy(new ExponentialBackoffRetry(100, 3))
            .authorization("digest", login(credential).getBytes(UTF_8))
            .aclProvider(znodes)
            .build();
    Ensemble ensemble = new Ensemble(client, znodes);
    try {
      client.start();
      ensemble.check(servers);
      return ensemble;
    } catch (IOException | RuntimeException e) {
      ensemble.close();
      throw e;
    }
  }

  /** Ends the session, and with it this coordinator's place in the election. */
  @Override
  public void close() {
    client.close();
  }

  CuratorFramework client() {
    return client;
  }

  Znodes znodes() {
    return znodes;
  }

  /** The current session's own handle, which repeats no call and dies with the session. */
  ZooKeeper session() throws IOException {
    try {
      return client.getZookeeperClient().getZooKeeper();
    } catch (Exception e) {
      throw new IOException("There is no ZooKeeper session", e);
    }
  }

  private void check(String servers) throws IOException {
    try {
      if (!client.blockUntilConnected(CONNECT_MILLIS, TimeUnit.MILLISECONDS)) {
        throw new SettingException(
            "ZooKeeper at %s did not answer within %d s. Start it, or correct the setting zookeeper or tls.zookeeper."
                .formatted(servers, CONNECT_MILLIS / 1000));
      }
      znodes.createMissing(session());
      znodes.readEpoch(session(), new Stat());
    } catch (KeeperException.NoAuthException e) {
      throw new SettingException(
          "ZooKeeper denies access to %s. Give all coordinators of a cluster the same secret, or change the setting cluster."
              .formatted(znodes.home()),
          e);
    } catch (KeeperException.NoNodeException e) {
      throw new SettingException(
          "The path in '%s' does not exist. Create it, or correct the setting zookeeper."
              .formatted(servers),
          e);
    } catch (KeeperException e) {
      throw new IOException("ZooKeeper at " + servers + " failed: " + e.getMessage(), e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("Interrupted while connecting to ZooKeeper");
    }
  }

  private static ZKClientConfig clientConfig(Optional<String> trustFile) {
    ZKClientConfig config = new ZKClientConfig();
    if (trustFile.isPresent()) {
      config.setProperty(ZKClientConfig.SECURE_CLIENT, "true");
      config.setProperty(
          ZKClientConfig.ZOOKEEPER_CLIENT_CNXN_SOCKET, ClientCnxnSocketNetty.class.getName());
      config.setProperty("zookeeper.ssl.trustStore.location", trustFile.get());
      config.setProperty("zookeeper.ssl.trustStore.type", "PEM");
    }
    return config;
  }

  /** ZooKeeper is sent the password itself, so it must not open Cistern's own ports. */
  private static String login(Credential credential) {
    try {
      MessageDigest digest = MessageDigest.getInstance("SHA-256");
      digest.update("cistern zookeeper".getBytes(UTF_8));
      return "cistern:" + HexFormat.of().formatHex(digest.digest(credential.token()));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every Java runtime has SHA-256", e);
    }
  }
}
