package dev.cistern.storage.s3;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cistern.core.settings.SettingException;
import dev.cistern.core.settings.Settings;
import dev.cistern.core.store.Stores;
import java.net.URI;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class S3ConfigTest {
  @Test
  void withoutSettingsAllIsLeftToAws() {
    S3Config config = read("s3://bucket", Map.of());
    assertThat(config.prefix()).isEmpty();
    assertThat(config.region()).isEmpty();
    assertThat(config.keys()).isEmpty();
    assertThat(config.pathStyle()).isFalse();
    assertThat(config.encryption()).isEqualTo(S3Config.Encryption.BUCKET_DEFAULT);
  }

  @Test
  void anEndpointBringsPathStyleAndARegion() {
    String endpoint = "http://127.0.0.1:9000";
    S3Config config = read("s3://my_bucket//a/b/", Map.of("s3.endpoint", endpoint));
    assertThat(config.bucket()).isEqualTo("my_bucket");
    assertThat(config.prefix()).isEqualTo("a/b/");
    assertThat(config.region()).contains("us-east-1");
    assertThat(config.pathStyle()).isTrue();
    assertThat(
            read("s3://bucket", Map.of("s3.endpoint", endpoint, "s3.path-style", "false"))
                .pathStyle())
        .isFalse();
  }

  @Test
  void credentialsAreNeitherSharedNorShown() {
    Map<String, String> values =
        Map.of("s3.access-key", "AKID", "s3.secret-key", "hush", "s3.region", "eu-west-1");
    assertThat(Stores.shareable(Settings.of(values))).containsOnlyKeys("s3.region");
    assertThat(read("s3://bucket", values).toString()).doesNotContain("AKID", "hush");
    assertThatThrownBy(() -> read("s3://AKID:hush@bucket/x", Map.of()))
        .hasMessageContaining("must not hold credentials")
        .hasMessageNotContaining("hush");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"s3:bucket", "s3:///x", "s3://host:9000/bucket", "s3://bucket/../x", "s3://abc?x"})
  void refusesAMalformedUri(String uri) {
    assertThatThrownBy(() -> read(uri, Map.of()))
        .isInstanceOf(SettingException.class)
        .hasMessageContainingAll(uri, "cistern.store", "s3://bucket/prefix");
  }

  @ParameterizedTest
  @CsvSource({
    "s3.endpoint, localhost:9000, expected a URL",
    "s3.endpoint, http://localhost:99999, expected a URL",
    "s3.region, eu west, expected a region",
    "s3.path-style, maybe, true or false",
    "s3.encryption, aes, sse-kms",
    "s3.kms-key, key, cistern.s3.encryption",
    "s3.access-key, alone, cistern.s3.secret-key",
    "s3.secret-key, alone, cistern.s3.access-key"
  })
  void refusesABadValue(String key, String value, String hint) {
    assertThatThrownBy(() -> read("s3://bucket", Map.of(key, value)))
        .isInstanceOf(SettingException.class)
        .hasMessageContainingAll("cistern." + key, hint);
  }

  private static S3Config read(String uri, Map<String, String> values) {
    return S3Config.read(URI.create(uri), new Settings("cistern.", values));
  }
}
