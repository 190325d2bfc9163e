package dev.cistern.client;

import dev.cistern.core.model.Ids;
import dev.cistern.core.transport.Credential;
import dev.cistern.core.wire.ApplicationId;
import java.io.Serializable;
import java.util.HexFormat;

/**
 * What a task needs to reach its application's lifecycle manager and data.
 *
 * @param token opens this application's shuffles and nothing else
 * @param direct whether there are no servers, and tasks use the store themselves
 * @param hasListeners whether the driver wants to hear of finished reads
 * @param trusted the certificates that servers and the driver are checked by; empty without TLS
 */
public record ApplicationHandle(
    String id,
    String token,
    String host,
    int port,
    boolean direct,
    boolean hasListeners,
    String trusted)
    implements Serializable {

  ApplicationId application() {
    return Ids.parseApplication(id).orElseThrow();
  }

  Credential credential() {
    return Credential.application(application(), HexFormat.of().parseHex(token));
  }

  @Override
  public String toString() {
    return "application " + id;
  }
}
