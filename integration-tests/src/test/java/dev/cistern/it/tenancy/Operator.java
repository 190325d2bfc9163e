package dev.cistern.it.tenancy;

import dev.cistern.core.rpc.CoordinatorRpcs;
import dev.cistern.core.rpc.Rpc;
import dev.cistern.core.settings.ClusterSettings;
import dev.cistern.core.settings.Settings;
import dev.cistern.core.transport.Credential;
import dev.cistern.core.transport.Tls;
import dev.cistern.core.wire.Address;
import dev.cistern.core.wire.ClusterStatus;
import dev.cistern.core.wire.Empty;
import dev.cistern.it.support.Cluster;
import dev.cistern.it.support.Command;
import dev.cistern.it.support.Spark;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Runs the administrative commands against a cluster, and starts its tenants' jobs. */
record Operator(Cluster cluster) {
  String run(String... words) throws Exception {
    List<String> arguments = new ArrayList<>(List.of(words));
    arguments.add("--config=" + cluster.local().dir().resolve("cistern.yaml"));
    return Command.cistern(arguments).strip();
  }

  String addTenant(String name) throws Exception {
    return run("tenant", "add", name);
  }

  /** A job with a secret, and more {@code spark.cistern.} keys and values in pairs. */
  Spark job(String secret, String... more) throws IOException {
    Map<String, String> properties = new HashMap<>(Spark.WITH_CLEANER);
    properties.put("spark.cistern.secret", secret);
    for (int i = 0; i < more.length; i += 2) {
      properties.put("spark.cistern." + more[i], more[i + 1]);
    }
    return cluster.spark(properties);
  }

  /** What a client outside Spark needs. */
  Settings settings(String secret) throws IOException {
    return Settings.of(Map.of("secret", secret)).orElse(settings().asMap());
  }

  <R> R call(Rpc<?, ?> rpc, Object request, Class<R> response) throws IOException {
    try (Caller caller =
        new Caller(
            Credential.server(settings().get(ClusterSettings.SECRET)), Tls.client(settings()))) {
      return response.cast(caller.call(coordinator(), rpc, request));
    }
  }

  ClusterStatus status() throws IOException {
    return call(CoordinatorRpcs.STATUS, Empty.getDefaultInstance(), ClusterStatus.class);
  }

  Address coordinator() throws IOException {
    return settings().get(ClusterSettings.COORDINATORS).get(0);
  }

  Settings settings() throws IOException {
    return Settings.under("spark.cistern.", cluster.local().sparkProperties());
  }
}
