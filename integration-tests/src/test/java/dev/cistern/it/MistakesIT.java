package dev.cistern.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.cistern.core.settings.SettingException;
import dev.cistern.it.support.Fixtures;
import dev.cistern.it.support.Fixtures.StoreKind;
import dev.cistern.it.support.Spark;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** A wrong setting stops the SparkContext from starting, with a message that names it. */
@ExtendWith(Fixtures.Resolver.class)
final class MistakesIT {
  private final Fixtures fixtures;

  MistakesIT(Fixtures fixtures) {
    this.fixtures = fixtures;
  }

  @Test
  void anUnreachableCoordinator() throws Exception {
    try (Socket notListening = new Socket()) {
      notListening.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      String address = "127.0.0.1:" + notListening.getLocalPort();

      assertThat(errorWith("spark.cistern.coordinators", address))
          .contains("Cannot reach " + address, "spark.cistern.coordinators");
    }
  }

  @Test
  void aWrongSecret() throws Exception {
    assertThat(errorWith("spark.cistern.secret", "not-the-secret"))
        .contains("different secrets", "spark.cistern.secret")
        .doesNotContain("not-the-secret");
  }

  @Test
  void aMisspeltKey() throws Exception {
    assertThat(errorWith("spark.cistern.replcas", "2"))
        .isEqualTo("Unknown setting spark.cistern.replcas. Did you mean spark.cistern.replicas?");
  }

  @Test
  void aMissingBucketInDirectMode() throws IOException {
    Map<String, String> properties = fixtures.newStore(StoreKind.MINIO).directMode();
    properties.put("spark.cistern.store", "s3://absent/shuffle");

    assertThat(errorOf(properties)).contains("bucket", "absent", "spark.cistern.store");
  }

  private String errorWith(String key, String value) throws Exception {
    Map<String, String> properties = new HashMap<>(fixtures.cluster().local().sparkProperties());
    properties.put(key, value);
    return errorOf(properties);
  }

  private static String errorOf(Map<String, String> properties) throws IOException {
    long start = System.nanoTime();
    Throwable error = catchThrowable(() -> Spark.local(properties).close());
    // Spark makes the shuffle manager by reflection.
    Throwable shown = error instanceof InvocationTargetException ? error.getCause() : error;
    assertThat(shown).isInstanceOf(SettingException.class);
    Fixtures.report(
        "After %d ms: %s".formatted((System.nanoTime() - start) / 1_000_000, shown.getMessage()));
    return shown.getMessage();
  }
}
