package dev.cistern.core.settings;

import dev.cistern.core.model.Addresses;
import dev.cistern.core.wire.Address;
import java.util.List;

/** The keys that more than one kind of process reads. */
public final class ClusterSettings {
  public static final int COORDINATOR_PORT = 9470;

  public static final Setting<List<Address>> COORDINATORS =
      Setting.list(
          "coordinators",
          null,
          "The host:port of each coordinator, separated by commas.",
          text -> Addresses.parse(text, COORDINATOR_PORT));

  public static final Setting<String> SECRET =
      Setting.secret(
          "secret",
          "The cluster's secret or, for a job, its tenant's. Also file:PATH or env:NAME.");

  public static final Setting<String> CLUSTER =
      Setting.text(
              "cluster",
              "cistern",
              "Keeps this cluster apart from others in the same ZooKeeper or store.")
          .map(ClusterSettings::clusterName);

  private ClusterSettings() {}

  private static String clusterName(String text) {
    if (!text.matches("[A-Za-z0-9][\\w-]{0,62}")) {
      throw new IllegalArgumentException(
          "expected up to 63 letters, digits, dashes or underscores");
    }
    return text;
  }
}
