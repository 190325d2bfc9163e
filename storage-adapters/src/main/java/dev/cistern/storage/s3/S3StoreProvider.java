package dev.cistern.storage.s3;

import dev.cistern.core.settings.Setting;
import dev.cistern.core.settings.Settings;
import dev.cistern.core.store.Store;
import dev.cistern.core.store.StoreProvider;
import java.net.URI;
import java.util.List;

/** Opens {@code s3://bucket/prefix}. */
public final class S3StoreProvider implements StoreProvider {
  @Override
  public String scheme() {
    return "s3";
  }

  @Override
  public List<Setting<?>> settings() {
    return S3Config.SETTINGS;
  }

  @Override
  public Store open(URI uri, Settings settings) {
    return S3Store.open(S3Config.read(uri, settings), settings);
  }
}
