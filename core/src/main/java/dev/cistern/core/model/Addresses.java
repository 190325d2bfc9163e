package dev.cistern.core.model;

import dev.cistern.core.wire.Address;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Hosts and ports as text. */
public final class Addresses {
  private static final Pattern HOST_AND_PORT =
      Pattern.compile("(?:\\[([0-9a-fA-F:.]+)]|([\\w.-]+))(?::(\\d{1,5}))?");

  private Addresses() {}

  public static Address of(String host, int port) {
    return Address.newBuilder().setHost(host).setPort(port).build();
  }

  /** Reads {@code host}, {@code host:port} or {@code [::1]:port}. */
  public static Address parse(String text, int defaultPort) {
    Matcher parts = HOST_AND_PORT.matcher(text);
    if (parts.matches()) {
      int port = parts.group(3) == null ? defaultPort : Integer.parseInt(parts.group(3));
      if (port >= 1 && port <= 65_535) {
        return of(parts.group(1) == null ? parts.group(2) : parts.group(1), port);
      }
    }
    throw new IllegalArgumentException("expected host:port, not '" + text + "'");
  }

  public static String text(Address address) {
    String host = address.getHost();
    return (host.contains(":") ? "[" + host + "]" : host) + ":" + address.getPort();
  }
}
