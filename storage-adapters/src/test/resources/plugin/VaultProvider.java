package com.example;

import dev.cistern.core.settings.Setting;
import dev.cistern.core.settings.Settings;
import dev.cistern.core.store.Store;
import dev.cistern.core.store.StoreProvider;
import dev.cistern.storage.file.FileStoreProvider;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;

/** Keeps vault://name in the folder of that name under vault.home. */
public final class VaultProvider implements StoreProvider {
  private static final Setting<Path> HOME =
      Setting.text("vault.home", null, "The folder of all vaults.").map(Path::of);

  @Override
  public String scheme() {
    return "vault";
  }

  @Override
  public List<Setting<?>> settings() {
    return List.of(HOME);
  }

  @Override
  public Store open(URI location, Settings settings) throws IOException {
    Path folder = settings.get(HOME).resolve(location.getHost());
    return new FileStoreProvider().open(folder.toUri(), settings);
  }
}
