package dev.cistern.cli.local;

import dev.cistern.core.settings.ClusterSettings;
import dev.cistern.core.settings.Setting;
import dev.cistern.core.settings.Settings;
import dev.cistern.core.store.Stores;
import dev.cistern.core.transport.Tls;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What an engine must be told in order to use a cluster. */
final class EngineSettings {
  private EngineSettings() {}

  static Map<String, String> of(Settings cluster, String prefix) {
    List<Setting<?>> passed =
        new ArrayList<>(List.of(ClusterSettings.COORDINATORS, ClusterSettings.SECRET, Tls.TRUST));
    // The coordinator tells applications the store's other settings, but never a credential.
    Stores.settings().stream().filter(Setting::secret).forEach(passed::add);
    Map<String, String> settings = new LinkedHashMap<>();
    for (Setting<?> setting : passed) {
      String value = cluster.asMap().get(setting.key());
      if (value != null) {
        settings.put(prefix + setting.key(), value);
      }
    }
    return settings;
  }
}
