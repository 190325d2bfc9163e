package dev.cistern.flink;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cistern.core.settings.SettingException;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.shuffle.ShuffleMasterContextImpl;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingsTest {
  @ParameterizedTest
  @CsvSource({
    "cistern.secret, a-secret-that-is-long-enough, cistern.coordinators is not set",
    "cistern.coordinators, 127.0.0.1:1, cistern.secret is not set",
    "cistern.coordinator, 127.0.0.1:1, Did you mean cistern.coordinators?",
    "cistern.replicas, 3, Invalid value '3' for cistern.replicas",
  })
  void jobManagerDoesNotStartWithWrongSettings(String key, String value, String message) {
    Configuration configuration = new Configuration();
    configuration.setString(key, value);
    var context = new ShuffleMasterContextImpl(configuration, error -> {});

    assertThatThrownBy(() -> new CisternShuffleServiceFactory().createShuffleMaster(context))
        .isInstanceOf(SettingException.class)
        .hasMessageContaining(message);
  }
}
