package dev.cistern.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * A real HDFS on loopback with one DataNode. It runs as its own process on its own Hadoop jars, so
 * the caller's class path may hold any Hadoop or none.
 */
public final class MiniHdfs implements AutoCloseable {
  /** What a cluster may have besides a NameNode and a DataNode. */
  public enum Feature {
    /** Two NameNodes behind a name service, which clients resolve through {@link #confDir}. */
    HIGH_AVAILABILITY,
    /** A KDC whose tickets last {@link #TICKET_SECONDS}. Clients need {@link #confDir}. */
    KERBEROS
  }

  public static final int TICKET_SECONDS = 8;

  static final String CONF_DIR = "conf";
  static final String KRB5_CONF = "krb5.conf";
  static final String KEYTAB = "client.keytab";
  static final String CLIENT = "cistern";
  static final String REALM = "CISTERN.TEST";

  /** Appears, holding the file system's URI, whenever the process is ready for the caller. */
  static final String READY = "ready";

  private final Path folder;
  private final Path log;
  private final List<Feature> features;
  private final Process process;
  private final String fileSystem;

  private MiniHdfs(Path folder, List<Feature> features) throws IOException {
    this.folder = folder;
    this.log = folder.resolve("hdfs.log");
    this.features = features;
    Files.deleteIfExists(folder.resolve(READY));
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx512m",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
                "-Djava.io.tmpdir=" + folder,
                "-cp",
                classPath(),
                // By name, because loading the class needs Hadoop.
                MiniHdfs.class.getName() + "Main",
                folder.toString()));
    features.forEach(feature -> command.add(feature.name()));
    this.process = Processes.start(new ProcessBuilder(command).directory(folder.toFile()), log);
    this.fileSystem = awaitReady();
  }

  /** Starts a cluster that keeps its data and log in the folder, which the caller deletes. */
  public static MiniHdfs start(Path folder, Feature... features) throws IOException {
    return new MiniHdfs(Files.createDirectories(folder).toAbsolutePath(), Arrays.asList(features));
  }

  public String storeUri() {
    return fileSystem + "/cistern";
  }

  /** All that {@code Stores.open} needs, by plain key: {@code store} and any Kerberos login. */
  public Map<String, String> settings() {
    Map<String, String> settings = new HashMap<>(Map.of("store", storeUri()));
    if (features.contains(Feature.KERBEROS)) {
      settings.put("hdfs.principal", CLIENT + "@" + REALM);
      settings.put("hdfs.keytab", folder.resolve(KEYTAB).toString());
    }
    return Map.copyOf(settings);
  }

  /** The value for a client's {@code HADOOP_CONF_DIR}. A cluster without features needs none. */
  public Path confDir() {
    return folder.resolve(CONF_DIR);
  }

  /** The value for a Kerberos client's {@code java.security.krb5.conf} property. */
  public Path krb5Conf() {
    return folder.resolve(KRB5_CONF);
  }

  /** Swaps the active and the standby NameNode. */
  public void failOver() throws IOException {
    if (!features.contains(Feature.HIGH_AVAILABILITY)) {
      throw new IllegalStateException("This cluster has one NameNode");
    }
    Files.delete(folder.resolve(READY));
    process.getOutputStream().write('\n');
    process.getOutputStream().flush();
    awaitReady();
  }

  @Override
  public void close() {
    Processes.kill(process);
  }

  private String awaitReady() throws IOException {
    Path ready = folder.resolve(READY);
    Processes.await("HDFS", process, log, () -> Files.exists(ready));
    return Files.readString(ready);
  }

  private static String classPath() throws IOException {
    try (InputStream jars =
        Objects.requireNonNull(
            MiniHdfs.class.getResourceAsStream("hdfs.classpath"),
            "hdfs.classpath is missing: build store-testkit with Maven")) {
      Path own =
          Path.of(MiniHdfs.class.getProtectionDomain().getCodeSource().getLocation().toURI());
      return own + File.pathSeparator + new String(jars.readAllBytes(), UTF_8).strip();
    } catch (URISyntaxException e) {
      throw new IOException("Cannot locate the classes of store-testkit", e);
    }
  }
}
