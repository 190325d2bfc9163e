package dev.cistern.storage.hdfs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cistern.core.settings.Settings;
import dev.cistern.core.store.Store;
import dev.cistern.core.store.Stores;
import dev.cistern.testkit.MiniHdfs;
import dev.cistern.testkit.StoreContract;
import java.io.IOException;
import java.net.URI;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The contract on a mini-cluster, which each subclass starts in a JVM of its own. */
abstract class HdfsContract extends StoreContract {
  @AutoClose static MiniHdfs hdfs;

  final String folder = UUID.randomUUID().toString();

  @Override
  protected Store openEmptyStore() throws IOException {
    return open(Map.of("store", hdfs.storeUri() + "/" + folder));
  }

  @Test
  void aUriWithoutAHostMeansTheDefaultFileSystem() throws IOException {
    putSmall("a/x");
    try (Store same = open(Map.of("store", "hdfs:///cistern/" + folder))) {
      assertThat(same.list("a/")).hasSize(1);
    }
    assertThat(keys("a/")).as("after another client has closed").containsExactly("a/x");
  }

  static Store open(Map<String, String> overrides) throws IOException {
    Map<String, String> values = new HashMap<>(hdfs.settings());
    values.putAll(overrides);
    Settings settings = new Settings("cistern.", values);
    return new HdfsStoreProvider(Map.of("HADOOP_CONF_DIR", hdfs.confDir().toString()))
        .open(URI.create(settings.get(Stores.STORE)), settings);
  }
}
