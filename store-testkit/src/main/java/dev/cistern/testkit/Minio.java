package dev.cistern.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;
import org.opentest4j.TestAbortedException;

/** A real MinIO on loopback with one empty bucket, for tests and benchmarks. */
public final class Minio implements AutoCloseable {
  public static final String BUCKET = "cistern";
  public static final String ACCESS_KEY = "cistern-test";
  public static final String SECRET_KEY = "cistern-test-secret";
  public static final String REGION = "us-east-1";

  /** The name of the key that the server has for server-side encryption. */
  public static final String KMS_KEY = "cistern-test-key";

  static final Map<String, String> ENVIRONMENT =
      Map.ofEntries(
          Map.entry("MINIO_ROOT_USER", ACCESS_KEY),
          Map.entry("MINIO_ROOT_PASSWORD", SECRET_KEY),
          Map.entry("MINIO_SITE_REGION", REGION),
          Map.entry(
              "MINIO_KMS_SECRET_KEY",
              KMS_KEY + ":" + Base64.getEncoder().encodeToString(new byte[32])),
          Map.entry("MINIO_BROWSER", "off"),
          Map.entry("MINIO_UPDATE", "off"),
          Map.entry("MINIO_CALLHOME_ENABLE", "off"),
          Map.entry("MINIO_PROMETHEUS_AUTH_TYPE", "public"),
          // Lets the drive be the root disk, and keeps MinIO from reserving memory up front.
          Map.entry("MINIO_CI_CD", "on"));

  private static final String UNAVAILABLE =
      "This needs MinIO: put minio or micromamba on the PATH, or run Docker and add"
          + " org.testcontainers:testcontainers to the class path.";

  private final MinioServer server;
  private final URI endpoint;

  private Minio(MinioServer server, int port) {
    this.server = server;
    this.endpoint = URI.create("http://" + Processes.LOOPBACK + ":" + port);
  }

  /**
   * Starts a server that keeps its data and log in the folder, which the caller deletes.
   *
   * @throws TestAbortedException if this machine cannot run MinIO, which skips a test; with {@code
   *     CI=true} it is an {@link IllegalStateException}, which fails it
   */
  public static Minio start(Path folder) throws IOException {
    Optional<Path> program = MinioProcess.findProgram();
    int port = Processes.freePort();
    MinioServer server =
        program.isPresent()
            ? new MinioProcess(program.get(), Files.createDirectories(folder), port)
            : container(port);
    Minio minio = new Minio(server, port);
    server.start(minio::ready);
    return minio;
  }

  public URI endpoint() {
    return endpoint;
  }

  public String storeUri() {
    return "s3://" + BUCKET + "/shuffle";
  }

  /** All that {@code Stores.open} needs, by plain key: {@code store} and the {@code s3.} keys. */
  public Map<String, String> settings() {
    return Map.of(
        "store", storeUri(),
        "s3.endpoint", endpoint.toString(),
        "s3.region", REGION,
        "s3.access-key", ACCESS_KEY,
        "s3.secret-key", SECRET_KEY);
  }

  /** What the server has counted since it last started. */
  public MinioTraffic traffic() throws IOException {
    return MinioTraffic.parse(get("/minio/metrics/v3/api/requests"));
  }

  /** Ends the server with SIGKILL. */
  public void kill() {
    server.kill();
  }

  /** Sends SIGTERM, and does not wait for the server to end. */
  public void terminate() throws IOException {
    server.signal("TERM");
  }

  /** Starts the server again on the same port and data, killing it first if it runs. */
  public void restart() throws IOException {
    server.kill();
    server.start(this::ready);
  }

  /** Freezes the server: connections stay open, and nothing answers. */
  public void pause() throws IOException {
    server.signal("STOP");
  }

  public void resume() throws IOException {
    server.signal("CONT");
  }

  @Override
  public void close() {
    server.close();
  }

  private static MinioServer container(int port) {
    try {
      if (MinioContainer.dockerRuns()) {
        return new MinioContainer(port);
      }
    } catch (NoClassDefFoundError e) {
      // Testcontainers is optional.
    }
    if ("true".equalsIgnoreCase(System.getenv("CI"))) {
      throw new IllegalStateException(UNAVAILABLE);
    }
    throw new TestAbortedException(UNAVAILABLE);
  }

  private boolean ready() {
    try {
      get("/minio/health/cluster");
      return true;
    } catch (IOException e) {
      return false;
    }
  }

  private String get(String path) throws IOException {
    HttpURLConnection request =
        (HttpURLConnection) endpoint.resolve(path).toURL().openConnection(Proxy.NO_PROXY);
    request.setConnectTimeout(10_000);
    request.setReadTimeout(30_000);
    try (InputStream body = request.getInputStream()) {
      return new String(body.readAllBytes(), UTF_8);
    } finally {
      request.disconnect();
    }
  }
}
