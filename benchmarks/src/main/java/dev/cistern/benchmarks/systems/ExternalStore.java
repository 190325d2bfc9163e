package dev.cistern.benchmarks.systems;

import com.google.common.collect.Maps;
import dev.cistern.benchmarks.report.StoreRequests;
import dev.cistern.testkit.MiniHdfs;
import dev.cistern.testkit.Minio;
import dev.cistern.testkit.MinioTraffic;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Supplier;

/**
 * A running store.
 *
 * @param settings Cistern's settings for reaching it
 * @param requests counts those served since it started
 */
public record ExternalStore(
    String uri, Map<String, String> settings, Supplier<StoreRequests> requests, Closeable server) {
  public static final ExternalStore NONE =
      new ExternalStore("none", Map.of(), () -> StoreRequests.NONE, () -> {});

  static ExternalStore minio(Path dir) throws IOException {
    Minio minio = Minio.start(dir);
    Map<String, String> settings = Maps.filterKeys(minio.settings(), key -> key.startsWith("s3."));
    return new ExternalStore(minio.storeUri(), settings, () -> requests(minio), minio::close);
  }

  /** Its requests are not counted. */
  static ExternalStore hdfs(Path dir) throws IOException {
    MiniHdfs hdfs = MiniHdfs.start(dir);
    return new ExternalStore(hdfs.storeUri(), Map.of(), () -> StoreRequests.NONE, hdfs::close);
  }

  private static StoreRequests requests(Minio minio) {
    try {
      MinioTraffic traffic = minio.traffic();
      return new StoreRequests(
          traffic.puts() + traffic.requests("PutObjectPart"),
          traffic.gets(),
          traffic.requestsByApi().values().stream().mapToLong(Long::longValue).sum());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
