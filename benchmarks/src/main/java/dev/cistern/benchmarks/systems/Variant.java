package dev.cistern.benchmarks.systems;

import dev.cistern.benchmarks.workloads.Workload;
import dev.cistern.benchmarks.workloads.Workloads;
import dev.cistern.testkit.Certificates;
import java.io.IOException;
import java.util.Locale;
import java.util.Map;
import org.apache.spark.shuffle.sort.SortShuffleManager;

/** The systems that can be measured. */
public enum Variant {
  BUILT_IN,
  FLOOR,
  CISTERN,
  CISTERN_REPLICA,
  CISTERN_TLS,
  CISTERN_S3,
  CISTERN_HDFS,
  CISTERN_COLD,
  CISTERN_DIRECT,
  CISTERN_DIRECT_S3,
  CELEBORN,
  CELEBORN_REPLICA,
  CELEBORN_S3;

  public boolean isCistern() {
    return name().startsWith("CISTERN");
  }

  public boolean isCeleborn() {
    return name().startsWith("CELEBORN");
  }

  public boolean canRun(Workload workload) {
    return switch (this) {
      case FLOOR -> workload.floor() != null;
      // The harness cannot stop these between their stages.
      case CISTERN_COLD ->
          workload.group() != Workload.Group.TPCH && !workload.equals(Workloads.PYSPARK);
      // Celeborn needs a serializer whose records can be relocated.
      default -> !(isCeleborn() && workload.equals(Workloads.JAVA));
    };
  }

  /** Starts the store that this system uses, in its own process. */
  public ExternalStore startStore(Setup setup) throws IOException {
    return switch (this) {
      case CISTERN_S3, CISTERN_COLD, CISTERN_DIRECT_S3, CELEBORN_S3 ->
          ExternalStore.minio(setup.dir().resolve("minio"));
      case CISTERN_HDFS -> ExternalStore.hdfs(setup.dir().resolve("hdfs"));
      default -> ExternalStore.NONE;
    };
  }

  public Shuffle start(Setup setup, ExternalStore store) throws IOException, InterruptedException {
    return switch (this) {
      case BUILT_IN, FLOOR -> () -> Map.of(Shuffle.MANAGER, SortShuffleManager.class.getName());
      case CISTERN, CISTERN_S3, CISTERN_HDFS, CISTERN_COLD -> new CisternCluster(setup, store, 1);
      case CISTERN_TLS ->
          new CisternCluster(setup, store, 1, Certificates.forLoopback(setup.dir().resolve("tls")));
      case CISTERN_REPLICA -> new CisternCluster(setup, store, 2);
      case CISTERN_DIRECT ->
          new CisternDirect(setup.dir().resolve("store").toUri().toString(), Map.of());
      case CISTERN_DIRECT_S3 -> new CisternDirect(store.uri(), store.settings());
      case CELEBORN, CELEBORN_S3 -> new Celeborn(setup, store, 1);
      case CELEBORN_REPLICA -> new Celeborn(setup, store, 2);
    };
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
