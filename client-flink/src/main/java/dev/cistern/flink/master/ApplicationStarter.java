package dev.cistern.flink.master;

import dev.cistern.client.Application;
import dev.cistern.client.LossHandler;
import dev.cistern.core.settings.ClusterSettings;
import dev.cistern.core.settings.Settings;
import dev.cistern.core.store.Stores;
import java.net.InetAddress;
import java.util.Optional;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.JobManagerOptions;

/** Starts applications that listen where the JobManager does. */
record ApplicationStarter(Settings settings, String bindHost, String host) {
  /** Fails now, rather than in the first batch job, if a required setting is missing. */
  static ApplicationStarter of(Settings settings, Configuration configuration) {
    if (settings.find(ClusterSettings.COORDINATORS).isPresent()
        || settings.find(Stores.STORE).isEmpty()) {
      settings.get(ClusterSettings.COORDINATORS);
      settings.get(ClusterSettings.SECRET);
    }
    // Only a cluster that lives in one JVM has no address.
    Optional<String> address = configuration.getOptional(JobManagerOptions.ADDRESS);
    String loopback = InetAddress.getLoopbackAddress().getHostAddress();
    String bindHost =
        configuration
            .getOptional(JobManagerOptions.BIND_HOST)
            .orElse(address.isPresent() ? "0.0.0.0" : loopback);
    return new ApplicationStarter(settings, bindHost, address.orElse(loopback));
  }

  Application start(LossHandler onLoss) {
    return Application.start(settings, "Flink JobManager on " + host, bindHost, host, onLoss);
  }
}
