package dev.cistern.testkit;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.hdfs.MiniDFSNNTopology;
import org.apache.hadoop.minikdc.MiniKdc;
import org.apache.hadoop.security.UserGroupInformation;

/**
 * The process behind {@link MiniHdfs}. Each byte on its standard input asks for a failover, and it
 * ends when that input does, so it cannot outlive its parent.
 */
final class MiniHdfsMain {
  private static final String NAME_SERVICE = "cistern-ha";
  private static final String SERVER = "hdfs/localhost";

  private final Path folder;
  private final Configuration servers = new HdfsConfiguration();
  private final Map<String, String> clients = new HashMap<>();

  private MiniHdfsMain(Path folder) {
    this.folder = folder;
  }

  public static void main(String[] args) {
    try {
      new MiniHdfsMain(Path.of(args[0]))
          .run(Arrays.stream(args).skip(1).map(MiniHdfs.Feature::valueOf).toList());
    } catch (Exception | LinkageError e) {
      Thread current = Thread.currentThread();
      current.getUncaughtExceptionHandler().uncaughtException(current, e);
      Runtime.getRuntime().halt(1);
    }
    Runtime.getRuntime().halt(0);
  }

  private void run(List<MiniHdfs.Feature> features) throws Exception {
    if (features.contains(MiniHdfs.Feature.KERBEROS)) {
      startKerberos();
    }
    servers.set("dfs.datanode.hostname", Processes.LOOPBACK);
    servers.set("dfs.namenode.resource.du.reserved", "0");
    MiniDFSCluster.Builder builder =
        new MiniDFSCluster.Builder(servers, folder.resolve("dfs").toFile()).numDataNodes(1);
    boolean highlyAvailable = features.contains(MiniHdfs.Feature.HIGH_AVAILABILITY);
    if (highlyAvailable) {
      builder.nnTopology(MiniDFSNNTopology.simpleHATopology());
    }
    MiniDFSCluster cluster = builder.build();
    // A failover to the second NameNode is then part of every client's first call.
    int active = highlyAvailable ? 1 : 0;
    if (highlyAvailable) {
      cluster.transitionToActive(active);
    }
    cluster
        .getFileSystem(active)
        .setPermission(new org.apache.hadoop.fs.Path("/"), FsPermission.valueOf("drwxrwxrwx"));
    String uri = highlyAvailable ? describeNameService(cluster) : "hdfs://" + address(cluster, 0);
    clients.put("fs.defaultFS", uri);
    clients.put("dfs.replication", "1");
    writeClientConfiguration();
    announce(uri);
    while (System.in.read() >= 0) {
      cluster.transitionToStandby(active);
      active = 1 - active;
      cluster.transitionToActive(active);
      announce(uri);
    }
  }

  private void startKerberos() throws Exception {
    Properties options = MiniKdc.createConf();
    options.setProperty(MiniKdc.ORG_NAME, "CISTERN");
    options.setProperty(MiniKdc.ORG_DOMAIN, "TEST");
    options.setProperty(MiniKdc.KDC_BIND_ADDRESS, Processes.LOOPBACK);
    options.setProperty(MiniKdc.MIN_TICKET_LIFETIME, "1");
    options.setProperty(MiniKdc.MAX_TICKET_LIFETIME, Integer.toString(MiniHdfs.TICKET_SECONDS));
    MiniKdc kdc = new MiniKdc(options, Files.createDirectories(folder.resolve("kdc")).toFile());
    kdc.start();
    Files.copy(kdc.getKrb5conf().toPath(), folder.resolve(MiniHdfs.KRB5_CONF));
    Path keytab = folder.resolve("server.keytab");
    kdc.createPrincipal(keytab.toFile(), SERVER, "HTTP/localhost");
    kdc.createPrincipal(folder.resolve(MiniHdfs.KEYTAB).toFile(), MiniHdfs.CLIENT);

    String principal = SERVER + "@" + MiniHdfs.REALM;
    clients.put("hadoop.security.authentication", "kerberos");
    clients.put("hadoop.kerberos.min.seconds.before.relogin", "1");
    clients.put("dfs.namenode.kerberos.principal", principal);
    clients.forEach(servers::set);
    // Only a new connection shows its ticket, so clients drop theirs soon.
    clients.put("ipc.client.connection.maxidletime", "500");
    servers.set("dfs.namenode.keytab.file", keytab.toString());
    servers.set("dfs.datanode.kerberos.principal", principal);
    servers.set("dfs.datanode.keytab.file", keytab.toString());
    servers.set("dfs.web.authentication.kerberos.principal", "HTTP/localhost@" + MiniHdfs.REALM);
    servers.setBoolean("dfs.block.access.token.enable", true);
    servers.setBoolean("ignore.secure.ports.for.testing", true);
    UserGroupInformation.setConfiguration(servers);
  }

  private String describeNameService(MiniDFSCluster cluster) {
    clients.put("dfs.nameservices", NAME_SERVICE);
    clients.put("dfs.ha.namenodes." + NAME_SERVICE, "nn0,nn1");
    for (int node = 0; node < 2; node++) {
      clients.put(
          "dfs.namenode.rpc-address." + NAME_SERVICE + ".nn" + node, address(cluster, node));
    }
    clients.put(
        "dfs.client.failover.proxy.provider." + NAME_SERVICE,
        "org.apache.hadoop.hdfs.server.namenode.ha.ConfiguredFailoverProxyProvider");
    return "hdfs://" + NAME_SERVICE;
  }

  private static String address(MiniDFSCluster cluster, int nameNode) {
    return Processes.LOOPBACK + ":" + cluster.getNameNodePort(nameNode);
  }

  private void writeClientConfiguration() throws IOException {
    Configuration core = new Configuration(false);
    Configuration hdfs = new Configuration(false);
    clients.forEach((key, value) -> (key.startsWith("dfs.") ? hdfs : core).set(key, value));
    Path dir = Files.createDirectories(folder.resolve(MiniHdfs.CONF_DIR));
    try (OutputStream coreSite = Files.newOutputStream(dir.resolve("core-site.xml"));
        OutputStream hdfsSite = Files.newOutputStream(dir.resolve("hdfs-site.xml"))) {
      core.writeXml(coreSite);
      hdfs.writeXml(hdfsSite);
    }
  }

  private void announce(String uri) throws IOException {
    Path draft = Files.writeString(folder.resolve(MiniHdfs.READY + ".tmp"), uri);
    Files.move(draft, folder.resolve(MiniHdfs.READY), StandardCopyOption.ATOMIC_MOVE);
  }
}
