package dev.cistern.core.transport;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cistern.core.model.Ids;
import dev.cistern.core.rpc.Principal;
import dev.cistern.core.wire.ApplicationId;
import java.security.GeneralSecurityException;
import java.util.HexFormat;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/**
 * A principal and the key that proves it. Tenants' and applications' keys are derived from the
 * cluster's, so a server can check them without any state, and they open nothing else.
 */
public final class Credential {
  private static final String HMAC = "HmacSHA256";

  private static final String TENANT_PREFIX = "cistern-tenant.";
  private static final Pattern TENANT_SECRET =
      Pattern.compile(Pattern.quote(TENANT_PREFIX) + "([\\w-]+)\\.([0-9a-f]{16})\\.([0-9a-f]{64})");

  private final Principal principal;
  private final byte[] key;

  private Credential(Principal principal, byte[] key) {
    this.principal = principal;
    this.key = key;
  }

  public static Credential server(String secret) {
    return new Credential(new Principal.Server(), hmac(secret.getBytes(UTF_8), "cistern server"));
  }

  /**
   * Reads a tenant's secret, or else the cluster's.
   *
   * @throws IllegalArgumentException if a tenant's secret was not copied whole
   */
  public static Credential parse(String secret) {
    if (!secret.startsWith(TENANT_PREFIX)) {
      return server(secret);
    }
    Matcher parts = TENANT_SECRET.matcher(secret);
    if (!parts.matches()) {
      throw new IllegalArgumentException("this tenant's secret was not copied whole");
    }
    return new Credential(
        new Principal.Tenant(parts.group(1), HexFormat.fromHexDigitsToLong(parts.group(2))),
        HexFormat.of().parseHex(parts.group(3)));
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
    if (principal instanceof Principal.Server && other instanceof Principal.Tenant tenant) {
      return Optional.of(new Credential(other, hmac(key, "tenant " + text(tenant))));
    }
    return Optional.empty();
  }

  /** What a tenant is given, and {@link #parse} reads. Only the cluster's credential can tell. */
  public String secretOf(Principal.Tenant tenant) {
    byte[] token = derive(tenant).orElseThrow().key;
    return TENANT_PREFIX + text(tenant) + "." + HexFormat.of().formatHex(token);
  }

  public Principal principal() {
    return principal;
  }

  public byte[] token() {
    return key.clone();
  }

  /** A proof that only a holder of this key can make. Each use has a label of its own. */
  public byte[] sign(String label, byte[]... parts) {
    return hmac(key, label, parts);
  }

  private static String text(Principal.Tenant tenant) {
    return tenant.name() + "." + HexFormat.of().toHexDigits(tenant.key());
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
