package dev.cistern.storage.s3;

import dev.cistern.core.settings.Setting;
import dev.cistern.core.settings.SettingException;
import dev.cistern.core.settings.Settings;
import dev.cistern.storage.Location;
import java.net.URI;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * The settings of an S3 store.
 *
 * @param prefix what precedes every key: nothing, or a path with a slash at its end
 */
record S3Config(
    Location location,
    String bucket,
    String prefix,
    Optional<URI> endpoint,
    Optional<String> region,
    Optional<Keys> keys,
    boolean pathStyle,
    Encryption encryption,
    Optional<String> kmsKey) {

  enum Encryption {
    BUCKET_DEFAULT,
    SSE_S3,
    SSE_KMS
  }

  record Keys(String access, String secret) {
    @Override
    public String toString() {
      return "(hidden)";
    }
  }

  static final Setting<URI> ENDPOINT =
      Setting.text("s3.endpoint", null, "The URL of an S3-compatible service. Unset for AWS.")
          .map(S3Config::parseEndpoint);
  static final Setting<String> REGION =
      Setting.text(
              "s3.region",
              null,
              "The bucket's region. Unset: us-east-1 with an endpoint, else the AWS default chain.")
          .map(S3Config::parseRegion);
  static final Setting<String> ACCESS_KEY =
      Setting.secret("s3.access-key", "The access key's id. Unset: the AWS default chain.");
  static final Setting<String> SECRET_KEY =
      Setting.secret("s3.secret-key", "The secret that belongs to the access key.");
  static final Setting<Boolean> PATH_STYLE =
      new Setting<>(
          "s3.path-style",
          null,
          "Whether the bucket goes in the path, not the host name. Unset: true with an endpoint.",
          Setting.flag("", false, "").parser(),
          false);
  static final Setting<Encryption> ENCRYPTION =
      Setting.text(
              "s3.encryption",
              "bucket-default",
              "Server-side encryption: bucket-default, sse-s3 or sse-kms.")
          .map(S3Config::parseEncryption);
  static final Setting<String> KMS_KEY =
      Setting.text("s3.kms-key", null, "The key for sse-kms. Unset: the service's default key.");

  static final List<Setting<?>> SETTINGS =
      List.of(ENDPOINT, REGION, ACCESS_KEY, SECRET_KEY, PATH_STYLE, ENCRYPTION, KMS_KEY);

  private static final String EXAMPLE = "s3://bucket/prefix";
  private static final Pattern BUCKET = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{2,254}");

  static S3Config read(URI uri, Settings settings) {
    Location location = Location.of(uri, settings, EXAMPLE);
    // Not getHost(), which is null for names that are no host names, such as my_bucket.
    String bucket = uri.getAuthority();
    if (bucket == null || !BUCKET.matcher(bucket).matches()) {
      throw location.malformed(EXAMPLE);
    }
    Encryption encryption = settings.get(ENCRYPTION);
    Optional<String> kmsKey = settings.find(KMS_KEY);
    if (kmsKey.isPresent() && encryption != Encryption.SSE_KMS) {
      throw new SettingException(
          "%s is set, so %s must be sse-kms."
              .formatted(settings.nameOf(KMS_KEY), settings.nameOf(ENCRYPTION)));
    }
    Optional<URI> endpoint = settings.find(ENDPOINT);
    return new S3Config(
        location,
        bucket,
        readPrefix(location),
        endpoint,
        settings.find(REGION).or(() -> endpoint.map(custom -> "us-east-1")),
        readKeys(settings),
        settings.find(PATH_STYLE).orElse(endpoint.isPresent()),
        encryption,
        kmsKey);
  }

  private static String readPrefix(Location location) {
    StringBuilder prefix = new StringBuilder();
    for (String name : location.uri().getPath().split("/", -1)) {
      if (name.equals(".") || name.equals("..")) {
        throw location.malformed(EXAMPLE);
      }
      if (!name.isEmpty()) {
        prefix.append(name).append('/');
      }
    }
    return prefix.toString();
  }

  private static Optional<Keys> readKeys(Settings settings) {
    if (settings.find(ACCESS_KEY).isEmpty() && settings.find(SECRET_KEY).isEmpty()) {
      return Optional.empty();
    }
    if (settings.find(ACCESS_KEY).isEmpty() || settings.find(SECRET_KEY).isEmpty()) {
      throw new SettingException(
          "Set both %s and %s, or neither."
              .formatted(settings.nameOf(ACCESS_KEY), settings.nameOf(SECRET_KEY)));
    }
    return Optional.of(new Keys(settings.get(ACCESS_KEY), settings.get(SECRET_KEY)));
  }

  private static URI parseEndpoint(String text) {
    if (text.matches("https?://[^\\s@?#]+")) {
      URI endpoint = URI.create(text);
      if (endpoint.getHost() != null && endpoint.getPort() <= 65535) {
        return endpoint;
      }
    }
    throw new IllegalArgumentException("expected a URL such as https://host:9000");
  }

  private static String parseRegion(String text) {
    if (!text.matches("[A-Za-z0-9][A-Za-z0-9-]*")) {
      throw new IllegalArgumentException("expected a region such as eu-west-1");
    }
    return text;
  }

  private static Encryption parseEncryption(String text) {
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "bucket-default" -> Encryption.BUCKET_DEFAULT;
      case "sse-s3" -> Encryption.SSE_S3;
      case "sse-kms" -> Encryption.SSE_KMS;
      default -> throw new IllegalArgumentException("expected bucket-default, sse-s3 or sse-kms");
    };
  }
}
