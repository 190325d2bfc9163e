package dev.cistern.console;

import dev.cistern.console.http.HttpPort;
import dev.cistern.core.model.Addresses;
import dev.cistern.core.server.Endpoint;
import dev.cistern.core.settings.Setting;
import dev.cistern.core.settings.SettingException;
import dev.cistern.core.settings.Settings;
import dev.cistern.core.transport.Tls;
import java.io.IOException;
import java.net.InetSocketAddress;

/** The key of one kind of server's HTTP port, which listens on that server's host. */
public record HttpEndpoint(Setting<Integer> port) {
  public static final HttpEndpoint COORDINATOR =
      of("coordinator", 9480, "the web page, the REST API, metrics and probes");
  public static final HttpEndpoint WORKER = of("worker", 9481, "metrics and probes");

  private static HttpEndpoint of(String role, int usual, String purpose) {
    return new HttpEndpoint(
        Setting.integer(
            role + ".http-port",
            usual,
            -1,
            65_535,
            "The port of " + purpose + "; 0 for any free one, -1 for none."));
  }

  public boolean isOn(Settings settings) {
    return settings.get(port) >= 0;
  }

  /** Where a server on this host has its port, if the settings are that server's. */
  public String url(Settings settings, String host) {
    String scheme = settings.find(Tls.TRUST).isPresent() ? "https" : "http";
    return scheme + "://" + Addresses.text(Addresses.of(host, settings.get(port))) + "/";
  }

  /** Comes before the server starts, so that one whose port is taken never joins the cluster. */
  public HttpPort bind(Settings settings, Endpoint server) {
    InetSocketAddress address =
        new InetSocketAddress(settings.get(server.host()), settings.get(port));
    try {
      return HttpPort.bind(address, Tls.server(settings).jdkContext());
    } catch (IOException e) {
      throw new SettingException(
          "Cannot listen on %s: %s. Change %s or %s."
              .formatted(
                  Addresses.text(Addresses.of(address.getHostString(), address.getPort())),
                  e.getMessage(),
                  settings.nameOf(port),
                  settings.nameOf(server.host())),
          e);
    }
  }
}
