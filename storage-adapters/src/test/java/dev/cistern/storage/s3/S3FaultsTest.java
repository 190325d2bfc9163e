package dev.cistern.storage.s3;

import static dev.cistern.storage.s3.FaultyProxy.error;
import static dev.cistern.storage.s3.FaultyProxy.xml;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cistern.core.settings.SettingException;
import dev.cistern.core.settings.Settings;
import dev.cistern.core.store.Content;
import dev.cistern.core.store.Store;
import dev.cistern.core.store.StoredObject;
import dev.cistern.core.store.Stores;
import dev.cistern.storage.s3.FaultyProxy.Fault;
import dev.cistern.storage.s3.FaultyProxy.Request;
import dev.cistern.testkit.Contents;
import dev.cistern.testkit.Minio;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What goes over the wire, and what the store does when S3 misbehaves. */
class S3FaultsTest {
  private static final byte[] BYTES = Contents.random(300_000);

  @AutoClose static Minio minio;

  private final String root = UUID.randomUUID().toString();
  @AutoClose FaultyProxy proxy;
  @AutoClose Store store;

  @BeforeAll
  static void startMinio(@TempDir Path folder) throws IOException {
    minio = Minio.start(folder);
  }

  @BeforeEach
  void openThroughAProxy() throws IOException {
    proxy = new FaultyProxy(minio.endpoint());
    store = open(Map.of());
    store.put("a/x", Contents.of(BYTES));
  }

  @Test
  void anUploadIsOnePlainPutWithoutAHashOfItsBody() {
    assertThat(proxy.requests).hasSize(1);
    Request put = proxy.requests.get(0);
    assertThat(put.uri().getPath()).isEqualTo("/cistern/" + root + "/a/x");
    assertThat(put.header("x-amz-content-sha256")).isEqualTo("UNSIGNED-PAYLOAD");
    assertThat(put.body().contentLength()).isEqualTo(BYTES.length);
    assertThat(put.header("content-md5")).isNull();
    assertThat(put.header("x-amz-server-side-encryption")).isNull();
  }

  @Test
  void everyCallOutlastsThrottling() throws IOException {
    Fault slowDown = error(503, "SlowDown");
    proxy.next(slowDown, slowDown, proxy.pass(), slowDown, proxy.pass(), slowDown, proxy.pass());
    store.put("b/y", Contents.of(BYTES));
    assertThat(Contents.read(store, "b/y", 0, BYTES.length)).isEqualTo(BYTES);
    assertThat(keys("b/")).containsExactly("b/y");
    assertThat(proxy.requests).hasSize(7);
    proxy.next(slowDown);
    store.delete(List.of("b/y"));
    assertThat(keys("b/")).isEmpty();
  }

  @Test
  void retriesEndAfterTenRequestsAndNeverLookLikeAbsence() {
    proxy.next(Collections.nCopies(30, proxy.breakAfter(0)).toArray(Fault[]::new));
    assertThatThrownBy(() -> Contents.read(store, "a/x", 0, 10))
        .isExactlyInstanceOf(IOException.class);
    assertThat(proxy.requests).hasSize(10);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aBrokenDownloadResumesWhereItStopped(boolean direct) throws IOException {
    proxy.next(proxy.breakAfter(1000), proxy.breakAfter(0), proxy.breakAfter(100_000));
    ByteBuffer into = direct ? ByteBuffer.allocateDirect(200_000) : ByteBuffer.allocate(200_000);
    store.read("a/x", 7, into);
    assertThat(into.flip()).isEqualTo(ByteBuffer.wrap(BYTES, 7, 200_000));
    assertThat(proxy.requests)
        .extracting(request -> request.header("range"))
        .containsExactly(
            "bytes=7-200006", "bytes=1007-200006", "bytes=1007-200006", "bytes=101007-200006");
  }

  @Test
  void aDownloadThatKeepsBreakingIsGivenUp() {
    proxy.next(Collections.nCopies(100, proxy.breakAfter(1)).toArray(Fault[]::new));
    assertThatThrownBy(() -> Contents.read(store, "a/x", 0, 1000))
        .isExactlyInstanceOf(IOException.class)
        .hasMessageContaining("keeps breaking");
  }

  @Test
  void refusesAnAnswerThatIgnoresTheRange() {
    proxy.next(xml(200, "the object from its first byte"));
    assertThatIOException()
        .isThrownBy(() -> Contents.read(store, "a/x", 5, 10))
        .withMessageContaining("asked for bytes from 5");
  }

  @Test
  void aNotFoundFromSomethingElseIsNotAbsence() {
    proxy.next(xml(404, "<html>No such route</html>"));
    assertThatThrownBy(() -> Contents.read(store, "a/x", 0, 1))
        .isExactlyInstanceOf(IOException.class);
  }

  @Test
  void aPageFromSomethingElseIsNotAnEmptyList() {
    Fault page = xml(200, "<html><body>Welcome</body></html>");
    proxy.next(page, page);
    assertThatIOException().isThrownBy(() -> store.list("a/"));
    assertThatThrownBy(store::check)
        .isInstanceOf(SettingException.class)
        .hasMessageContainingAll("does not answer like S3", "s3.endpoint");
  }

  @Test
  void aListThatIsCutShortIsAnError() {
    proxy.next(xml(200, "<ListBucketResult><IsTruncated>true</IsTruncated></ListBucketResult>"));
    assertThatIOException().isThrownBy(() -> store.list("a/")).withMessageContaining("cut short");
  }

  @Test
  void aFailingContentIsNotRetried() {
    AtomicInteger tries = new AtomicInteger();
    Content failing =
        Contents.withStepAt(
            1000,
            BYTES,
            () -> {
              throw new IOException("Disk failure " + tries.incrementAndGet());
            });
    assertThatIOException()
        .isThrownBy(() -> store.put("a/y", failing))
        .withMessageContaining("Disk failure 1");
    assertThat(tries).hasValue(1);
  }

  @Test
  void anInterruptEndsTheBackOff() {
    Thread caller = Thread.currentThread();
    proxy.next(
        (exchange, request) -> {
          caller.interrupt();
          error(503, "SlowDown").answer(exchange, request);
        });
    assertThatThrownBy(() -> store.list("a/")).isInstanceOf(InterruptedIOException.class);
    assertThat(Thread.interrupted()).isTrue();
  }

  @Test
  void listsAndDeletesMoreThanAThousandKeys() throws IOException {
    List<String> keys = IntStream.range(0, 1010).mapToObj(n -> "many/" + n).toList();
    try (Store direct = open(Map.of("s3.endpoint", minio.endpoint().toString()))) {
      for (String key : keys) {
        direct.put(key, Contents.of(new byte[0]));
      }
    }
    proxy.next();
    assertThat(keys("many/")).containsExactlyInAnyOrderElementsOf(keys);
    assertThat(proxy.requests).hasSize(2);

    proxy.next();
    store.delete(IntStream.range(1005, 2010).mapToObj(n -> "many/" + n).toList());
    assertThat(proxy.requests).hasSize(2);
    assertThat(keys("many/")).hasSize(1005);

    store.deletePrefix("many/");
    assertThat(keys("")).containsExactly("a/x");
  }

  @Test
  void deletesAgainTheKeysThatABatchMissed() throws IOException {
    proxy.next(missing("a/x"), error(500, "InternalError"));
    store.delete(List.of("a/x", "a/other"));
    assertThat(proxy.requests)
        .extracting(Request::method)
        .containsExactly("POST", "DELETE", "DELETE");
    assertThat(keys("a/")).isEmpty();
  }

  @Test
  void reportsAKeyThatCannotBeDeleted() {
    proxy.next(proxy.pass(), missing("a/x"), error(403, "AccessDenied"));
    assertThatIOException()
        .isThrownBy(() -> store.deletePrefix("a/"))
        .withMessageContaining("denied");
  }

  @Test
  void deletesOneByOneWhereBatchesAreNotImplemented() throws IOException {
    proxy.next(error(501, "NotImplemented"));
    store.delete(List.of("a/x"));
    assertThat(keys("a/")).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"sse-s3, '', AES256", "sse-kms, " + Minio.KMS_KEY + ", aws:kms"})
  void theServerEncryptsWhenAsked(String mode, String key, String algorithm) throws IOException {
    try (Store encrypting = open(Map.of("s3.encryption", mode, "s3.kms-key", key))) {
      proxy.next();
      encrypting.put("a/secret", Contents.of(BYTES));
      assertThat(Contents.read(encrypting, "a/secret", 0, BYTES.length)).isEqualTo(BYTES);
    }
    assertThat(proxy.requests.get(0).header("x-amz-server-side-encryption-aws-kms-key-id"))
        .isEqualTo(key.isEmpty() ? null : key);
    assertThat(
            proxy
                .forward(proxy.requests.get(1))
                .headers()
                .firstValue("x-amz-server-side-encryption"))
        .contains(algorithm);
  }

  private Fault missing(String key) {
    String failure = "<Error><Key>%s/%s</Key><Code>InternalError</Code></Error>";
    return xml(200, "<DeleteResult>" + failure.formatted(root, key) + "</DeleteResult>");
  }

  private List<String> keys(String prefix) throws IOException {
    return store.list(prefix).stream().map(StoredObject::key).toList();
  }

  private Store open(Map<String, String> overrides) throws IOException {
    Map<String, String> settings = new HashMap<>(minio.settings());
    settings.put("store", "s3://cistern/" + root);
    settings.put("s3.endpoint", proxy.endpoint());
    settings.putAll(overrides);
    return Stores.open(Settings.of(settings)).orElseThrow();
  }
}
