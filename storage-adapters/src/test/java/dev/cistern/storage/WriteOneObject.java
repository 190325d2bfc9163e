package dev.cistern.storage;

import dev.cistern.core.settings.Settings;
import dev.cistern.core.store.Store;
import dev.cistern.core.store.Stores;
import dev.cistern.testkit.Contents;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.Callable;

/** Uses the store that the settings name, as a server would, in whatever class loader it is in. */
public final class WriteOneObject implements Callable<Integer> {
  private final Map<String, String> values;

  public WriteOneObject(Map<String, String> values) {
    this.values = values;
  }

  /** Returns how many objects the store then has. */
  @Override
  public Integer call() throws IOException {
    Settings settings = Settings.of(values);
    settings.check(Stores.settings());
    try (Store store = Stores.open(settings).orElseThrow()) {
      store.check();
      store.put("a/x", Contents.of(new byte[] {42}));
      return store.list("").size();
    }
  }
}
