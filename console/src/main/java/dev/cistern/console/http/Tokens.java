package dev.cistern.console.http;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.cistern.console.view.WorkerView;
import dev.cistern.core.transport.Credential;
import java.security.MessageDigest;
import java.time.Duration;
import java.time.InstantSource;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Bearer tokens for the HTTP port, so that the cluster's secret never travels. A token is {@code
 * right.expiry.signature}; any coordinator can check one, and it opens no other port.
 */
public record Tokens(Credential cluster, InstantSource clock) {
  private static final Pattern TOKEN = Pattern.compile("(read|admin)\\.(\\d{1,12})\\.[0-9a-f]{64}");

  /** What a token allows. */
  public enum Right {
    READ,
    ADMIN
  }

  public String issue(Right right, Duration validity) {
    return token(right, clock.instant().plus(validity).getEpochSecond());
  }

  /** Empty unless the token is this cluster's and has not expired. */
  Optional<Right> check(String token) {
    Matcher parts = TOKEN.matcher(token);
    if (!parts.matches()) {
      return Optional.empty();
    }
    Right right = Right.valueOf(parts.group(1).toUpperCase(Locale.ROOT));
    long expiry = Long.parseLong(parts.group(2));
    boolean genuine =
        MessageDigest.isEqual(token(right, expiry).getBytes(US_ASCII), token.getBytes(US_ASCII));
    return genuine && clock.instant().getEpochSecond() < expiry
        ? Optional.of(right)
        : Optional.empty();
  }

  private String token(Right right, long expiry) {
    String claim = WorkerView.word(right) + "." + expiry;
    return claim + "." + HexFormat.of().formatHex(cluster.sign("http token " + claim));
  }
}
