package dev.cistern.core.server;

import dev.cistern.core.model.Addresses;
import dev.cistern.core.settings.Setting;
import dev.cistern.core.settings.SettingException;
import dev.cistern.core.settings.Settings;
import dev.cistern.core.transport.NettyServer;
import dev.cistern.core.transport.Tls;
import java.net.BindException;
import java.net.InetAddress;
import java.net.UnknownHostException;

/** The keys that say where one kind of server listens, and how others reach it. */
public record Endpoint(
    Setting<String> host, Setting<String> advertisedHost, Setting<Integer> port) {
  public static Endpoint of(String role, int defaultPort) {
    return new Endpoint(
        Setting.text(role + ".host", "127.0.0.1", "The address to listen on; 0.0.0.0 for all."),
        Setting.text(
            role + ".advertised-host",
            null,
            "The name by which others reach this " + role + ". Unset: the address it listens on."),
        Setting.integer(
            role + ".port", defaultPort, 0, 65_535, "The port to listen on; 0 for any free one."));
  }

  public NettyServer bind(Settings settings, int threads) {
    try {
      return NettyServer.bind(
          settings.get(host), settings.get(port), threads, Tls.server(settings));
    } catch (BindException e) {
      throw new SettingException(
          "Cannot listen on %s: %s. Change %s or %s."
              .formatted(
                  Addresses.text(Addresses.of(settings.get(host), settings.get(port))),
                  e.getMessage(),
                  settings.nameOf(port),
                  settings.nameOf(host)),
          e);
    }
  }

  /** The name that others are given. */
  public String reachableName(Settings settings) {
    return settings.find(advertisedHost).orElseGet(() -> ownName(settings));
  }

  private String ownName(Settings settings) {
    String bound = settings.get(host);
    if (!bound.equals("0.0.0.0") && !bound.equals("::")) {
      return bound;
    }
    try {
      return InetAddress.getLocalHost().getHostName();
    } catch (UnknownHostException e) {
      throw new SettingException(
          "This machine's own name does not resolve. Set " + settings.nameOf(advertisedHost) + ".",
          e);
    }
  }
}
