package dev.cistern.suites.flink.upstream;

import static org.awaitility.Awaitility.await;

import dev.cistern.client.ShuffleListener;
import dev.cistern.it.support.Fixtures;
import dev.cistern.testkit.flink.FlinkSettings;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ExtensionContext.Namespace;

/** Starts workers for Flink's tests, and fails each test for which they served no bytes. */
public final class OnCistern
    implements BeforeAllCallback, BeforeEachCallback, AfterEachCallback, ShuffleListener {
  public static final Map<String, String> SETTINGS = new ConcurrentHashMap<>();

  private static final AtomicLong BYTES_READ = new AtomicLong();

  @Override
  public void beforeAll(ExtensionContext context) throws Exception {
    Fixtures fixtures =
        context.getRoot().getStore(Namespace.GLOBAL).getOrComputeIfAbsent(Fixtures.class);
    SETTINGS.putAll(FlinkSettings.of(fixtures.cluster().local()));
    SETTINGS.put("cistern.listeners", OnCistern.class.getName());
  }

  @Override
  public void beforeEach(ExtensionContext context) {
    BYTES_READ.set(0);
  }

  @Override
  public void readFinished(int shuffle, int start, int end, long bytes) {
    BYTES_READ.addAndGet(bytes);
  }

  @Override
  public void afterEach(ExtensionContext context) {
    if (context.getExecutionException().isEmpty()) {
      await("bytes from the workers")
          .atMost(Duration.ofSeconds(20))
          .until(() -> BYTES_READ.get() > 0);
    }
  }
}
