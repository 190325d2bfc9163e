package dev.cistern.core.store;

import dev.cistern.core.settings.Setting;
import dev.cistern.core.settings.SettingException;
import dev.cistern.core.settings.Settings;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;

/** Chooses a store by the scheme of the {@code store} setting. */
public final class Stores {
  public static final String NONE = "none";

  public static final Setting<String> STORE =
      Setting.text(
          "store",
          null,
          "Where shuffles are kept: file:///dir, s3://bucket/prefix, hdfs://host:port/dir, or none.");

  private Stores() {}

  /** The {@code store} key and the keys of every installed store. */
  public static List<Setting<?>> settings() {
    List<Setting<?>> all = new ArrayList<>(List.of(STORE));
    providers().forEach(provider -> all.addAll(provider.settings()));
    return all;
  }

  /** The values that another process needs to find the same store, without any secret. */
  public static Map<String, String> shareable(Settings settings) {
    Map<String, String> values = new HashMap<>(settings.asMap());
    values
        .keySet()
        .retainAll(settings().stream().filter(key -> !key.secret()).map(Setting::key).toList());
    return values;
  }

  /** The configured store, or nothing if it is {@code none}. */
  public static Optional<Store> open(Settings settings) throws IOException {
    if (settings.get(STORE).equalsIgnoreCase(NONE)) {
      return Optional.empty();
    }
    URI location = settings.get(STORE.map(text -> URI.create(text.replace(" ", "%20"))));
    List<StoreProvider> providers = providers();
    for (StoreProvider provider : providers) {
      if (provider.scheme().equalsIgnoreCase(location.getScheme())) {
        return Optional.of(provider.open(location, settings));
      }
    }
    throw new SettingException(
        "Invalid value '%s' for %s: expected none, or a URI with one of the schemes %s."
            .formatted(
                location,
                settings.nameOf(STORE),
                providers.stream().map(StoreProvider::scheme).sorted().toList()));
  }

  private static List<StoreProvider> providers() {
    ClassLoader loader = Stores.class.getClassLoader();
    return ServiceLoader.load(StoreProvider.class, loader).stream()
        .map(ServiceLoader.Provider::get)
        .toList();
  }
}
