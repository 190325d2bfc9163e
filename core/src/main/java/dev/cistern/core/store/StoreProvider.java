package dev.cistern.core.store;

import dev.cistern.core.settings.Setting;
import dev.cistern.core.settings.Settings;
import java.io.IOException;
import java.net.URI;
import java.util.List;

/**
 * Opens the stores of one URI scheme. Found through {@link java.util.ServiceLoader}, so loading the
 * class must be cheap and must not need the store's SDK.
 */
public interface StoreProvider {
  String scheme();

  /** The keys that this store reads. Each starts with the scheme and a dot. */
  List<Setting<?>> settings();

  /** Opens the store; {@link Store#check} is the place to find out whether it answers. */
  Store open(URI location, Settings settings) throws IOException;
}
