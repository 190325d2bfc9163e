package dev.cistern.benchmarks.systems;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Cistern with no servers: Spark's tasks write to the store and read from it. */
record CisternDirect(String store, Map<String, String> storeSettings) implements Shuffle {
  @Override
  public Map<String, String> sparkSettings() {
    Map<String, String> settings = new HashMap<>();
    settings.put(MANAGER, CisternCluster.MANAGER_CLASS);
    settings.put("spark.cistern.store", store);
    storeSettings.forEach((key, value) -> settings.put("spark.cistern." + key, value));
    return settings;
  }

  @Override
  public List<String> jars() {
    return CisternCluster.clientJars();
  }
}
