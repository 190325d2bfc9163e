package dev.cistern.suites.support;

import dev.cistern.it.support.Cluster;
import dev.cistern.it.support.Fixtures;
import dev.cistern.it.support.Fixtures.StoreKind;
import dev.cistern.it.support.Spark;
import dev.cistern.it.support.TestStore;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ExtensionContext.Namespace;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.support.TypeBasedParameterResolver;

/** The cluster that a run shares: one worker, on a folder. It starts on first use. */
public final class Service implements AutoCloseable {
  private final Fixtures fixtures;
  private Cluster cluster;

  /** Passes the service to a constructor or a method. */
  public static final class Resolver extends TypeBasedParameterResolver<Service> {
    @Override
    public Service resolveParameter(ParameterContext parameter, ExtensionContext context) {
      Fixtures fixtures = new Fixtures.Resolver().resolveParameter(parameter, context);
      return context
          .getRoot()
          .getStore(Namespace.GLOBAL)
          .getOrComputeIfAbsent(Service.class, type -> new Service(fixtures), Service.class);
    }
  }

  private Service(Fixtures fixtures) {
    this.fixtures = fixtures;
  }

  public Cluster cluster() throws Exception {
    if (cluster == null) {
      cluster = newCluster();
    }
    return cluster;
  }

  /** For a test that harms it. */
  public Cluster newCluster() throws Exception {
    TestStore store = fixtures.newStore(StoreKind.FOLDER);
    return Cluster.start("cluster", 1, store, Map.of());
  }

  public Map<String, String> properties(Map<String, String> more) throws Exception {
    Map<String, String> all = new HashMap<>(cluster().local().sparkProperties());
    all.putAll(more);
    return all;
  }

  /** An application whose driver is this JVM. So are its tasks, unless it names another master. */
  public Spark spark(Map<String, String> more) throws Exception {
    return Spark.local(properties(more));
  }

  @Override
  public void close() throws IOException {
    if (cluster != null) {
      cluster.close();
    }
  }
}
