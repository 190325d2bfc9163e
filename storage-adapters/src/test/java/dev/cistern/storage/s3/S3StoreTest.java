package dev.cistern.storage.s3;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.sun.management.ThreadMXBean;
import dev.cistern.core.settings.SettingException;
import dev.cistern.core.settings.Settings;
import dev.cistern.core.store.Content;
import dev.cistern.core.store.Store;
import dev.cistern.core.store.Stores;
import dev.cistern.testkit.Contents;
import dev.cistern.testkit.Minio;
import dev.cistern.testkit.MinioTraffic;
import dev.cistern.testkit.StoreContract;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class S3StoreTest extends StoreContract {
  @AutoClose static Minio minio;

  @BeforeAll
  static void startMinio(@TempDir Path folder) throws IOException {
    minio = Minio.start(folder);
  }

  @Override
  protected Store openEmptyStore() throws IOException {
    return open(Map.of("store", minio.storeUri() + "/a b+c/" + UUID.randomUUID()));
  }

  @Test
  void theServerCountsOnePutAndOneGetOfTheRange() throws IOException {
    minio.restart();
    MinioTraffic before = minio.traffic();
    store().put("a/x", Contents.of(Contents.random(20 << 20)));
    Contents.read(store(), "a/x", 5, 1 << 20);
    await()
        .untilAsserted(
            () -> {
              MinioTraffic traffic = minio.traffic().since(before);
              assertThat(traffic.requestsByApi())
                  .isEqualTo(Map.of("PutObject", 1L, "GetObject", 1L));
              assertThat(traffic.bytesReceived()).isBetween(20L << 20, (20L << 20) + 4096);
              assertThat(traffic.bytesSent()).isBetween(1L << 20, (1L << 20) + 4096);
            });
  }

  @Test
  void anUploadIsNotCopiedToMemory() throws IOException {
    ThreadMXBean threads = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
    Content content = Contents.of(new byte[32 << 20]);
    putSmall("loads-the-classes");
    long before = threads.getCurrentThreadAllocatedBytes();
    store().put("a/x", content);
    assertThat(threads.getCurrentThreadAllocatedBytes() - before).isBetween(1L, 4L << 20);
  }

  @ParameterizedTest
  @CsvSource({
    "store, s3://no-such-bucket/x, no bucket 'no-such-bucket'",
    "s3.access-key, nobody, InvalidAccessKeyId",
    "s3.secret-key, wrong-secret, SignatureDoesNotMatch",
    "s3.region, eu-west-1, another region"
  })
  void checkNamesTheCauseAndTheSetting(String key, String value, String cause) throws IOException {
    try (Store wrong = open(Map.of(key, value))) {
      assertThatThrownBy(wrong::check)
          .isInstanceOf(SettingException.class)
          .hasMessageContainingAll(cause, "spark.cistern." + key)
          .hasMessageNotContainingAny("wrong-secret", Minio.SECRET_KEY);
      assertThatThrownBy(() -> Contents.read(wrong, "a/x", 0, 1))
          .isExactlyInstanceOf(IOException.class);
      assertThatThrownBy(() -> wrong.list("a/")).isExactlyInstanceOf(IOException.class);
    }
  }

  @Test
  void aServerThatIsDownIsNotBlamedOnASettingAndComesBackWithItsData() throws IOException {
    putSmall("a/x");
    minio.kill();
    try {
      assertThatThrownBy(store()::check)
          .isExactlyInstanceOf(IOException.class)
          .hasMessageContainingAll("refused", "spark.cistern.s3.endpoint");
    } finally {
      minio.restart();
    }
    assertThat(keys("a/")).containsExactly("a/x");
  }

  private static Store open(Map<String, String> overrides) throws IOException {
    return Stores.open(new Settings("spark.cistern.", overrides).orElse(minio.settings()))
        .orElseThrow();
  }
}
