package dev.cistern.core.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cistern.core.model.Addresses;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class SettingsTest {
  private static final Setting<Long> SIZE = Setting.size("size", "1k", "0", "1p", "");
  private static final Setting<Duration> TIME = Setting.duration("time", "1s", "1ms", "");
  private static final Setting<Integer> COUNT = Setting.integer("count", 1, 1, 9, "");
  private static final Setting<Boolean> FLAG = Setting.flag("flag", false, "");
  private static final List<Setting<?>> KNOWN =
      List.of(SIZE, TIME, COUNT, FLAG, ClusterSettings.COORDINATORS, ClusterSettings.CLUSTER);

  @ParameterizedTest
  @CsvSource({
    "0,0",
    "7b,7",
    "1k,1024",
    "1.5 MiB,1572864",
    "5g,5368709120",
    "2GB,2147483648",
    "1Ti,1099511627776",
    "' ',1024"
  })
  void readsSizes(String text, long bytes) {
    assertThat(given("size", text).get(SIZE)).isEqualTo(bytes);
  }

  @ParameterizedTest
  @CsvSource({"500ms,PT0.5S", "1.5s,PT1.5S", "5m,PT5M", "5 min,PT5M", "2H,PT2H", "1d,PT24H"})
  void readsDurations(String text, Duration duration) {
    assertThat(given("time", text).get(TIME)).isEqualTo(duration);
  }

  @Test
  void readsFlagsAndAddresses() {
    assertThat(given("flag", "Yes").get(FLAG)).isTrue();
    assertThat(given("coordinators", "a, b:1,[::1]:2,").get(ClusterSettings.COORDINATORS))
        .map(Addresses::text)
        .containsExactly("a:9470", "b:1", "[::1]:2");
  }

  @ParameterizedTest
  @CsvSource({
    "size,-1",
    "size,2p",
    "size,5x",
    "time,30",
    "time,0ms",
    "time,366d",
    "count,0",
    "count,99999999999",
    "count,1.0",
    "flag,maybe",
    "coordinators,a:0",
    "coordinators,a:65536",
    "coordinators,','",
    "coordinators,http://a",
    "cluster,../up",
    "cluster,_direct"
  })
  void anInvalidValueIsNamedWithItsKey(String key, String text) {
    assertThatThrownBy(() -> given(key, text).check(KNOWN))
        .isInstanceOf(SettingException.class)
        .hasMessageStartingWith("Invalid value '%s' for spark.cistern.%s: expected", text, key);
  }

  @Property(seed = "1")
  void anyTextIsAValueOrASettingException(
      @ForAll
          @Chars({'0', '1', '9', '.', '-', ':', ',', '[', ']', ' ', 'k', 'm', 's', 'p', 'd', '%'})
          @StringLength(max = 22)
          String text) {
    for (Setting<?> setting : KNOWN) {
      try {
        given(setting.key(), text).get(setting);
      } catch (SettingException e) {
        assertThat(e).hasMessageContaining("spark.cistern." + setting.key());
      }
    }
  }

  @Test
  void aMisspeltKeyGetsASuggestion() {
    assertThatThrownBy(() -> given("cordinators", "a").check(KNOWN))
        .hasMessage(
            "Unknown setting spark.cistern.cordinators. Did you mean spark.cistern.coordinators?");
  }

  @Test
  void aMissingValueIsExplained() {
    assertThatThrownBy(() -> given("secret", " ").get(ClusterSettings.SECRET))
        .hasMessageStartingWith("spark.cistern.secret is not set. The cluster's");
  }

  @Test
  void anInvalidSecretIsNotShown() {
    Setting<Boolean> secret = Setting.secret("secret", "").map(Values::flag);

    assertThatThrownBy(() -> given("secret", "hunter2").get(secret))
        .hasMessageContaining("spark.cistern.secret")
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void fallbacksFillInOnlyForWhatIsMissingOrBlank() {
    Settings settings =
        Settings.of(Map.of("count", "2", "size", ""))
            .orElse(Map.of("count", "3", "size", "5", "flag", "on"));

    assertThat(settings.asMap()).isEqualTo(Map.of("count", "2", "size", "5", "flag", "on"));
  }

  private static Settings given(String key, String text) {
    return Settings.under(
        "spark.cistern.", Map.of("spark.cistern." + key, text, "spark.master", "local"));
  }
}
