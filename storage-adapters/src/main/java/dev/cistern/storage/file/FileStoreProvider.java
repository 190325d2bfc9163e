package dev.cistern.storage.file;

import dev.cistern.core.settings.Setting;
import dev.cistern.core.settings.Settings;
import dev.cistern.core.store.Store;
import dev.cistern.core.store.StoreProvider;
import dev.cistern.storage.FolderStore;
import dev.cistern.storage.Location;
import java.net.URI;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;

/** Opens {@code file:///dir}. */
public final class FileStoreProvider implements StoreProvider {
  private static final String EXAMPLE = "file:///dir, with three slashes";

  @Override
  public String scheme() {
    return "file";
  }

  @Override
  public List<Setting<?>> settings() {
    return List.of();
  }

  @Override
  public Store open(URI uri, Settings settings) {
    Location location = Location.of(uri, settings, EXAMPLE);
    if (uri.getRawAuthority() != null) {
      throw location.malformed(EXAMPLE);
    }
    try {
      return FolderStore.on(new MountedFolders(Path.of(uri.getPath())), location);
    } catch (InvalidPathException e) {
      throw location.unusable(e.getReason(), e);
    }
  }
}
