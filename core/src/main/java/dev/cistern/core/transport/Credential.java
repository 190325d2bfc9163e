package dev.cistern.core.transport;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cistern.core.model.Ids;
import dev.cistern.core.rpc.Principal;
import dev.cistern.core.wire.ApplicationId;
import java.security.GeneralSecurityException;
import java.util.Optional;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/**
 * A principal and the key that proves it. An application's key is derived from the cluster's, so a
 * server can check it without any state, and it opens nothing else.
 */
public final class Credential {
  private static final String HMAC = "HmacSHA256";

  private final Principal principal;
  private final byte[] key;

  private Credential(Principal principal, byte[] key) {
    this.principal = principal;
    this.key = key;
  }

  public static Credential server(String secret) {
    return new Credential(new Principal.Server(), hmac(secret.getBytes(UTF_8), "cistern server"));
  }

  /** Rebuilds an application's credential from its {@link #token}. */
  public static Credential application(ApplicationId application, byte[] token) {
    return new Credential(new Principal.Application(application), token.clone());
  }

  /** The credential that another principal must hold, if this one is able to tell. */
  public Optional<Credential> derive(Principal other) {
    if (other.equals(principal)) {
      return Optional.of(this);
    }
    if (principal instanceof Principal.Server && other instanceof Principal.Application app) {
      return Optional.of(new Credential(other, hmac(key, "application " + Ids.text(app.id()))));
    }
    return Optional.empty();
  }

  public Principal principal() {
    return principal;
  }

  public byte[] token() {
    return key.clone();
  }

  byte[] sign(String label, byte[]... parts) {
    return hmac(key, label, parts);
  }

  private static byte[] hmac(byte[] key, String label, byte[]... parts) {
    try {
      Mac mac = Mac.getInstance(HMAC);
      mac.init(new SecretKeySpec(key, HMAC));
      mac.update(label.getBytes(UTF_8));
      for (byte[] part : parts) {
        mac.update(part);
      }
      return mac.doFinal();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("Every Java runtime has " + HMAC, e);
    }
  }
}
