package dev.cistern.it.support;

import dev.cistern.testkit.MiniHdfs;
import dev.cistern.testkit.Minio;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ExtensionContext.Namespace;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.support.TypeBasedParameterResolver;

/** What the whole run shares, each part started on first use. Logs stay in {@code target/it}. */
public final class Fixtures implements AutoCloseable {
  private static final Path ROOT = Path.of("target", "it").toAbsolutePath();

  private Minio minio;
  private MiniHdfs hdfs;
  private Cluster cluster;

  /** Passes the run's fixtures to a test's constructor. */
  public static final class Resolver extends TypeBasedParameterResolver<Fixtures> {
    @Override
    public Fixtures resolveParameter(ParameterContext parameter, ExtensionContext context) {
      return context.getRoot().getStore(Namespace.GLOBAL).getOrComputeIfAbsent(Fixtures.class);
    }
  }

  /** The kinds of store. */
  public enum StoreKind {
    FOLDER,
    MINIO,
    HDFS
  }

  Fixtures() throws IOException {
    FileUtils.deleteDirectory(ROOT.toFile());
    Files.createDirectories(ROOT);
  }

  public static Path newFolder(String name) throws IOException {
    return Files.createTempDirectory(ROOT, name + "-");
  }

  /** Adds a line to {@code target/it/figures.txt}. */
  public static void report(String figure) throws IOException {
    Files.writeString(
        ROOT.resolve("figures.txt"),
        figure + "\n",
        StandardOpenOption.CREATE,
        StandardOpenOption.APPEND);
  }

  public Minio minio() throws IOException {
    if (minio == null) {
      minio = Minio.start(ROOT.resolve("minio"));
    }
    return minio;
  }

  /** An empty part of a store, which no other test uses. */
  public TestStore newStore(StoreKind kind) throws IOException {
    Map<String, String> settings =
        new HashMap<>(
            switch (kind) {
              case FOLDER ->
                  Map.of("store", "file://" + ROOT.resolve("stores").toUri().getRawPath());
              case MINIO -> minio().settings();
              case HDFS -> hdfs().settings();
            });
    settings.put("store", settings.get("store").replaceFirst("/?$", "/" + UUID.randomUUID()));
    return new TestStore(settings);
  }

  /** Two workers with default settings on MinIO, for tests that harm nothing. */
  public Cluster cluster() throws Exception {
    if (cluster == null) {
      cluster = Cluster.start("shared", 2, newStore(StoreKind.MINIO), Map.of());
    }
    return cluster;
  }

  @Override
  public void close() {
    try (Minio last = minio;
        MiniHdfs second = hdfs;
        Cluster first = cluster) {
      // Closes those that were started.
    }
  }

  private MiniHdfs hdfs() throws IOException {
    if (hdfs == null) {
      hdfs = MiniHdfs.start(ROOT.resolve("hdfs"));
    }
    return hdfs;
  }
}
