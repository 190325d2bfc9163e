package dev.cistern.storage.hdfs;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.security.PrivilegedExceptionAction;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.security.KerberosAuthException;
import org.apache.hadoop.security.SecurityUtil;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.UserGroupInformation.AuthenticationMethod;

/** Configures, logs in and connects a Hadoop client, leaving the host JVM's own clients alone. */
final class HadoopClients {
  /** Out of the box Hadoop waits for ever for a NameNode that hangs. A site's own values win. */
  private static final Map<String, String> BOUNDS =
      Map.of(
          "ipc.client.rpc-timeout.ms", "60000",
          "ipc.client.connect.timeout", "5000",
          "ipc.client.connect.max.retries", "2",
          "ipc.client.connect.max.retries.on.timeouts", "1",
          "dfs.client.failover.max.attempts", "8",
          "dfs.datanode.socket.write.timeout", "60000");

  private HadoopClients() {}

  static Configuration configure(HdfsConfig config) {
    Configuration hadoop = new HdfsConfiguration();
    hadoop.setClassLoader(Configuration.class.getClassLoader());
    config.confDir().stream()
        .flatMap(dir -> List.of("core-site.xml", "hdfs-site.xml").stream().map(dir::resolve))
        .filter(Files::exists)
        .forEach(file -> hadoop.addResource(new Path(file.toUri())));
    BOUNDS.forEach(
        (key, value) -> {
          String[] sources = hadoop.getPropertySources(key);
          if (sources == null || Arrays.stream(sources).allMatch(s -> s.endsWith("-default.xml"))) {
            hadoop.set(key, value);
          }
        });
    return hadoop;
  }

  static UserGroupInformation logIn(HdfsConfig config, Configuration hadoop) throws IOException {
    boolean kerberos =
        SecurityUtil.getAuthenticationMethod(hadoop) == AuthenticationMethod.KERBEROS;
    if (kerberos && !UserGroupInformation.isSecurityEnabled()) {
      // Hadoop has one security mode for the whole JVM. The login user stays as it is.
      UserGroupInformation.setConfiguration(hadoop);
    }
    if (config.login().isEmpty()) {
      return UserGroupInformation.getCurrentUser();
    }
    HdfsConfig.Login login = config.login().get();
    if (!kerberos) {
      throw config
          .location()
          .unusable(
              "%s are set, but core-site.xml in %s does not turn Kerberos on"
                  .formatted(config.loginSettings(), HdfsConfig.CONF_DIR));
    }
    try {
      return UserGroupInformation.loginUserFromKeytabAndReturnUGI(
          SecurityUtil.getServerPrincipal(login.principal(), ""), login.keytab().toString());
    } catch (KerberosAuthException e) {
      String reason = "the Kerberos login with %s failed (%s)";
      throw config.location().unusable(reason.formatted(config.loginSettings(), e.getCause()), e);
    }
  }

  /** A client outside Hadoop's cache, so that neither the engine nor a shutdown hook closes it. */
  static FileSystem connect(HdfsConfig config, Configuration hadoop, UserGroupInformation user)
      throws IOException {
    URI given = config.location().uri();
    URI uri = given.getAuthority() == null ? FileSystem.getDefaultUri(hadoop) : given;
    if (!"hdfs".equalsIgnoreCase(uri.getScheme())) {
      String reason = "it names no host, and fs.defaultFS in " + HdfsConfig.CONF_DIR + " is " + uri;
      throw config.location().unusable(reason);
    }
    PrivilegedExceptionAction<FileSystem> connect =
        () -> {
          FileSystem hdfs = new DistributedFileSystem();
          hdfs.initialize(uri, hadoop);
          return hdfs;
        };
    try {
      return user.doAs(connect);
    } catch (IllegalArgumentException e) {
      String reason = "'%s' is neither a known host nor a name service in %s";
      throw config.location().unusable(reason.formatted(uri.getHost(), HdfsConfig.CONF_DIR), e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("Interrupted while connecting to " + config.location());
    }
  }
}
