package dev.cistern.testkit.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

class ChecksumTest {
  private static final SparkSession SPARK =
      SparkSession.builder()
          .master("local[2]")
          .config("spark.ui.enabled", false)
          .config("spark.driver.host", "127.0.0.1")
          .getOrCreate();

  @AfterAll
  static void stop() {
    SPARK.stop();
  }

  @Test
  void ignoresOrderAndPartitioning() {
    Checksum plain = Checksum.of(SPARK.range(0, 100, 1, 1));

    assertThat(plain.rows()).isEqualTo(100);
    assertThat(Checksum.of(SPARK.range(99, -1, -1, 7).repartition(3))).isEqualTo(plain);
  }

  @Test
  void noticesRepeatedRowsSwappedValuesNullsAndSigns() {
    Stream<String> tables =
        Stream.of(
            "(0D, 1D), (2D, 3D)",
            "(0D, 3D), (2D, 1D)",
            "(1D, 0D), (2D, 3D)",
            "(null, 1D), (2D, 3D)",
            "(-double(0), 1D), (2D, 3D)",
            "(0D, 1D), (0D, 1D)",
            "(2D, 3D), (2D, 3D)");

    assertThat(tables.map(rows -> Checksum.of(SPARK.sql("values " + rows)).hash()))
        .doesNotHaveDuplicates();
  }
}
