package dev.cistern.storage.hdfs;

import dev.cistern.core.settings.Setting;
import dev.cistern.core.settings.SettingException;
import dev.cistern.core.settings.Settings;
import dev.cistern.storage.Location;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The settings of an HDFS store.
 *
 * @param loginSettings the names of the settings that give a login, for messages
 */
record HdfsConfig(
    Location location, Optional<Path> confDir, Optional<Login> login, String loginSettings) {
  record Login(String principal, Path keytab) {}

  static final String CONF_DIR = "HADOOP_CONF_DIR";

  // Secret, so that a server's identity is never handed on to the engines.
  static final Setting<String> PRINCIPAL =
      Setting.secret(
          "hdfs.principal", "The Kerberos principal to log in as. _HOST stands for this host.");
  static final Setting<String> KEYTAB =
      Setting.secret("hdfs.keytab", "The principal's keytab file. Unset: the process's own login.");

  static final List<Setting<?>> SETTINGS = List.of(PRINCIPAL, KEYTAB);

  private static final String EXAMPLE = "hdfs://host:port/dir or hdfs://name-service/dir";

  static HdfsConfig read(URI uri, Settings settings, Map<String, String> environment) {
    Location location = Location.of(uri, settings, EXAMPLE);
    boolean badHost = uri.getRawAuthority() != null && uri.getHost() == null;
    if (badHost || uri.getPort() > 65535 || !uri.getPath().matches("/[^:]*")) {
      throw location.malformed(EXAMPLE);
    }
    Optional<Path> confDir =
        Optional.ofNullable(environment.get(CONF_DIR)).filter(dir -> !dir.isBlank()).map(Path::of);
    String names = settings.nameOf(PRINCIPAL) + " and " + settings.nameOf(KEYTAB);
    return new HdfsConfig(location, confDir, readLogin(settings), names);
  }

  private static Optional<Login> readLogin(Settings settings) {
    if (settings.find(PRINCIPAL).isEmpty() && settings.find(KEYTAB).isEmpty()) {
      return Optional.empty();
    }
    Path keytab = Path.of(settings.get(KEYTAB));
    if (!Files.isRegularFile(keytab) || !Files.isReadable(keytab)) {
      throw new SettingException(settings.nameOf(KEYTAB) + " does not name a readable file.");
    }
    return Optional.of(new Login(settings.get(PRINCIPAL), keytab));
  }
}
