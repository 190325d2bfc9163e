package dev.cistern.spark.shim;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cistern.core.settings.SettingException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SparkVersionTest {
  @ParameterizedTest
  @CsvSource({"3.5.0,3,5", "3.5.6-vendor-1,3,5", "4.0.2,4,0", "4.3.0-preview1,4,3"})
  void readsTheReleaseLine(String text, int major, int minor) {
    assertThat(SparkVersion.supported(text)).isEqualTo(new SparkVersion(major, minor));
  }

  @ParameterizedTest
  @ValueSource(strings = {"2.4.8", "3.4.4", "4.4.0", "4.10.0", "5.0.0", "<unknown>"})
  void refusesOtherVersionsByName(String text) {
    assertThatThrownBy(() -> SparkVersion.supported(text))
        .isInstanceOf(SettingException.class)
        .hasMessageContainingAll("3.5 to 4.3", text, "spark.shuffle.manager");
  }
}
