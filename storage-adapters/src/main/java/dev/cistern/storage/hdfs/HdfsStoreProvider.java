package dev.cistern.storage.hdfs;

import dev.cistern.core.settings.Setting;
import dev.cistern.core.settings.Settings;
import dev.cistern.core.store.Store;
import dev.cistern.core.store.StoreProvider;
import dev.cistern.storage.FolderStore;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Map;

/** Opens {@code hdfs://host:port/dir}, with whichever Hadoop client is on the class path. */
public final class HdfsStoreProvider implements StoreProvider {
  private final Map<String, String> environment;

  public HdfsStoreProvider() {
    this(System.getenv());
  }

  HdfsStoreProvider(Map<String, String> environment) {
    this.environment = environment;
  }

  @Override
  public String scheme() {
    return "hdfs";
  }

  @Override
  public List<Setting<?>> settings() {
    return HdfsConfig.SETTINGS;
  }

  @Override
  public Store open(URI uri, Settings settings) throws IOException {
    HdfsConfig config = HdfsConfig.read(uri, settings, environment);
    try {
      return FolderStore.on(HdfsFolders.open(config), config.location());
    } catch (NoClassDefFoundError e) {
      throw config
          .location()
          .unusable(
              "Hadoop is not on the class path; add hadoop-client-api and hadoop-client-runtime"
                  + " (missing: "
                  + e.getMessage()
                  + ")",
              e);
    }
  }
}
