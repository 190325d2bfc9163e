package dev.cistern.testkit;

import static dev.cistern.testkit.Contents.random;
import static dev.cistern.testkit.Contents.read;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.cistern.core.store.Content;
import dev.cistern.core.store.NoSuchObjectException;
import dev.cistern.core.store.Store;
import dev.cistern.core.store.StoredObject;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What Cistern relies on in every store. Extend it and implement {@link #openEmptyStore}. */
public abstract class StoreContract {
  private static final byte[] SMALL = random(1000);
  private static final byte[] LARGE = random((9 << 20) + 17);

  private Store store;

  /** Opens a store with nothing in it. Called before each test, which closes it afterwards. */
  protected abstract Store openEmptyStore() throws Exception;

  /** The running test's store, for a subclass's own tests. */
  protected final Store store() {
    return store;
  }

  /** The sorted keys under a prefix of the running test's store. */
  protected final List<String> keys(String prefix) throws IOException {
    return store.list(prefix).stream().map(StoredObject::key).sorted().toList();
  }

  protected final void putSmall(String... keys) throws IOException {
    for (String key : keys) {
      store.put(key, Contents.of(SMALL));
    }
  }

  @BeforeEach
  protected final void openStore() throws Exception {
    store = openEmptyStore();
    store.check();
  }

  @AfterEach
  protected final void closeStore() throws IOException {
    if (store != null) {
      store.close();
    }
  }

  @Test
  void readsAnyRange() throws IOException {
    putSmall("a/Key_1.x-y");
    for (int[] range : new int[][] {{0, 1000}, {0, 1}, {999, 1000}, {123, 579}}) {
      assertArrayEquals(
          Arrays.copyOfRange(SMALL, range[0], range[1]),
          read(store, "a/Key_1.x-y", range[0], range[1] - range[0]));
    }
  }

  @Test
  void fillsOnlyTheRestOfAnyKindOfBuffer() throws IOException {
    store.put("a/x", Contents.of(LARGE));
    int size = 3 << 20;
    ByteBuffer slice = ByteBuffer.allocate(size + 9).slice(9, size);
    for (ByteBuffer buffer : List.of(slice, ByteBuffer.allocateDirect(size))) {
      store.read("a/x", 77, buffer.position(5).limit(size - 5));
      assertEquals(size - 5, buffer.position());
      assertEquals(size - 5, buffer.limit());
      assertEquals(ByteBuffer.allocate(size).put(5, LARGE, 77, size - 10), buffer.clear());
    }
  }

  @Test
  void keepsASmallUploadAfterALargeOneIntact() throws IOException {
    store.put("a/large", Contents.of(LARGE));
    putSmall("a/small");
    assertArrayEquals(LARGE, read(store, "a/large", 0, LARGE.length));
    assertArrayEquals(SMALL, read(store, "a/small", 0, SMALL.length));
    assertThrows(EOFException.class, () -> read(store, "a/small", 0, SMALL.length + 1));
  }

  @Test
  void keepsAnEmptyObject() throws IOException {
    store.put("a/empty", Contents.of(new byte[0]));
    assertEquals(List.of(0L), store.list("a/").stream().map(StoredObject::length).toList());
    assertThrows(EOFException.class, () -> read(store, "a/empty", 0, 1));
  }

  @Test
  void tellsAShortObjectFromAMissingOne() throws IOException {
    putSmall("a/x");
    assertThrows(EOFException.class, () -> read(store, "a/x", 990, 11));
    assertThrows(EOFException.class, () -> read(store, "a/x", 1000, 1));
    assertThrows(EOFException.class, () -> read(store, "a/x", 1L << 33, 1));
    assertThrows(NoSuchObjectException.class, () -> read(store, "a/y", 0, 1));
    assertThrows(NoSuchObjectException.class, () -> read(store, "b/c/y", 0, 1));
  }

  @Test
  void acceptsTheSameBytesAgain() throws IOException {
    putSmall("a/x", "a/x");
    assertEquals(List.of("a/x"), keys("a/"));
    assertArrayEquals(SMALL, read(store, "a/x", 0, SMALL.length));
  }

  @Test
  void hidesAnObjectUntilItIsWhole() throws IOException {
    AtomicInteger looks = new AtomicInteger();
    Contents.Step look =
        () -> {
          assertEquals(List.of(), keys("a/"));
          looks.incrementAndGet();
        };
    store.put("a/x", Contents.withStepAt(LARGE.length / 2, LARGE, look));
    assertTrue(looks.get() > 0);
    assertEquals(List.of("a/x"), keys("a/"));
  }

  @Test
  void anAbortedWriteLeavesNothing() throws IOException {
    for (int offset : new int[] {0, LARGE.length / 2, LARGE.length}) {
      assertThrows(IOException.class, () -> store.put("a/x", failingAt(offset, LARGE)));
      assertEquals(List.of(), keys("a/"));
      assertThrows(NoSuchObjectException.class, () -> read(store, "a/x", 0, 1));
    }
  }

  @Test
  void anAbortedRewriteKeepsTheObject() throws IOException {
    putSmall("a/x");
    assertThrows(IOException.class, () -> store.put("a/x", failingAt(500, SMALL)));
    assertArrayEquals(SMALL, read(store, "a/x", 0, SMALL.length));
  }

  @Test
  void refusesAContentThatMisstatesItsLength() throws IOException {
    for (int length : new int[] {0, 999, 1001}) {
      Content content = Contents.of(length, () -> new ByteArrayInputStream(SMALL));
      assertThrows(IOException.class, () -> store.put("a/x", content));
    }
    assertEquals(List.of(), keys("a/"));
  }

  @Test
  void closesEveryStreamThatItOpens() throws IOException {
    AtomicInteger open = new AtomicInteger();
    Contents.Source counted =
        () -> {
          open.incrementAndGet();
          return new ByteArrayInputStream(SMALL) {
            @Override
            public void close() {
              open.decrementAndGet();
            }
          };
        };
    store.put("a/x", Contents.of(SMALL.length, counted));
    assertThrows(IOException.class, () -> store.put("a/y", Contents.of(2000, counted)));
    assertTrue(open.get() <= 0, open + " streams are still open");
  }

  @Test
  void listsWholeKeysAtAnyDepthUnderExactlyThePrefix() throws IOException {
    putSmall("a/1/x", "a/1/deep/er/y", "a/10/x", "a/1x", "top");
    assertEquals(List.of("a/1/deep/er/y", "a/1/x"), keys("a/1/"));
    assertEquals(List.of(), keys("a/2/"));
    assertEquals(List.of(), keys("top/"));
    assertEquals(5, keys("").size());
    StoredObject object = store.list("a/10/").get(0);
    assertEquals(SMALL.length, object.length());
    assertTrue(Duration.between(object.modified(), Instant.now()).abs().toMinutes() < 15);
  }

  @Test
  void deletesKeysWhetherOrNotTheyExist() throws IOException {
    putSmall("a/x", "a/y", "a/z");
    store.delete(List.of("a/x", "a/never", "b/never", "a/z"));
    store.delete(List.of("a/x"));
    store.delete(List.of());
    assertEquals(List.of("a/y"), keys("a/"));
    assertThrows(NoSuchObjectException.class, () -> read(store, "a/x", 0, 1));
  }

  @Test
  void deletesExactlyThePrefix() throws IOException {
    putSmall("a/1/x", "a/1/deep/y", "a/10/x", "a/1x");
    store.deletePrefix("a/1/");
    store.deletePrefix("a/1/");
    store.deletePrefix("a/1x/");
    assertEquals(List.of("a/10/x", "a/1x"), keys("a/"));
  }

  @Test
  void refusesKeysThatCouldLeaveTheRoot() {
    for (String key : List.of("", "..", "../x", "a/../../x", "/x", "a//x", "./x", "a\\x", "x\n")) {
      Class<IllegalArgumentException> refusal = IllegalArgumentException.class;
      assertThrows(refusal, () -> putSmall(key), key);
      assertThrows(refusal, () -> read(store, key, 0, 1), key);
      assertThrows(refusal, () -> store.list(key + "/"), key);
      assertThrows(refusal, () -> store.delete(List.of(key)), key);
      assertThrows(refusal, () -> store.deletePrefix(key + "/"), key);
    }
    assertThrows(IllegalArgumentException.class, () -> store.deletePrefix(""));
    assertThrows(IllegalArgumentException.class, () -> store.deletePrefix("a"));
  }

  @Test
  void writesWhileOthersEmptyTheSameFolders() throws Exception {
    List<Callable<String>> writers = new ArrayList<>();
    for (int writer = 0; writer < 4; writer++) {
      String key = "a/b/c/" + writer;
      writers.add(
          () -> {
            for (int round = 0; round < racingRounds(); round++) {
              putSmall(key);
              assertArrayEquals(SMALL, read(store, key, 0, SMALL.length));
              assertTrue(keys("a/").contains(key));
              store.delete(List.of(key));
            }
            return key;
          });
    }
    ExecutorService threads = Executors.newFixedThreadPool(writers.size());
    try {
      for (Future<String> writer : threads.invokeAll(writers)) {
        writer.get();
      }
    } finally {
      threads.shutdownNow();
    }
    assertEquals(List.of(), keys(""));
  }

  /** How often each of the racing threads writes and deletes. A fast store can afford more. */
  protected int racingRounds() {
    return 5;
  }

  private static Content failingAt(int offset, byte[] bytes) {
    return Contents.withStepAt(
        offset,
        bytes,
        () -> {
          throw new IOException("The writer gave up");
        });
  }
}
