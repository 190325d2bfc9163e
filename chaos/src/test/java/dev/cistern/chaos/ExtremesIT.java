package dev.cistern.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cistern.chaos.cluster.Cluster;
import dev.cistern.chaos.driver.Driver;
import dev.cistern.chaos.driver.Outcome;
import dev.cistern.chaos.jobs.Sized;
import dev.cistern.testkit.spark.Checksum;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Shuffles at the far end of one dimension each, on a worker with the default sizes. */
@Tag("long")
final class ExtremesIT {
  private static Cluster cluster;
  private static Driver driver;

  @BeforeAll
  static void start() throws IOException {
    Path dir = Rig.DIR.resolve("extremes");
    cluster = new Cluster(dir, 1, Map.of());
    driver = new Driver(dir.resolve("spark"), "3g");
    cluster.heal();
  }

  @AfterAll
  static void stop() throws IOException {
    driver.close();
    cluster.close();
  }

  @Test
  void aHundredThousandPartitions() throws IOException {
    assertLikeBuiltIn(new Sized(2, 100_000, 16, 100_000));
  }

  @Test
  void aRecordOf200Megabytes() throws IOException {
    assertLikeBuiltIn(new Sized(1, 1, 200_000_000, 2));
  }

  @Test
  void aPartitionOverTwoGibibytes() throws IOException {
    assertLikeBuiltIn(new Sized(8, 4400, 1 << 16, 1));
  }

  private static void assertLikeBuiltIn(Sized job) throws IOException {
    driver.useBuiltIn();
    Checksum right = driver.run(job).answer();
    assertThat(right.rows()).isEqualTo((long) job.maps() * job.perMap());
    driver.use(cluster.sparkSettings(1));

    Outcome<Checksum> outcome = driver.run(job);

    assertThat(outcome.answer()).isEqualTo(right);
    Rig.assertUndisturbed(outcome);
  }
}
