package dev.cistern.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.cistern.client.ShuffleListener;
import dev.cistern.it.support.Fixtures;
import dev.cistern.it.support.Fixtures.StoreKind;
import dev.cistern.it.support.Shuffle;
import dev.cistern.it.support.Spark;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** A user's listener hears the same story in both modes, and a broken one harms nothing. */
@ExtendWith(Fixtures.Resolver.class)
public final class ListenersIT {
  private static final List<String> HEARD = new CopyOnWriteArrayList<>();
  private static final AtomicLong BYTES_READ = new AtomicLong();

  @Test
  void inDirectMode(Fixtures fixtures) throws Exception {
    assertHearsEverything(fixtures.newStore(StoreKind.FOLDER).directMode());
  }

  @Test
  void withWorkers(Fixtures fixtures) throws Exception {
    assertHearsEverything(fixtures.cluster().local().sparkProperties());
  }

  private static void assertHearsEverything(Map<String, String> mode) throws Exception {
    HEARD.clear();
    BYTES_READ.set(0);
    Map<String, String> properties = new HashMap<>(mode);
    properties.putAll(Spark.WITH_RETRIES);
    properties.putAll(Spark.WITH_CLEANER);
    properties.put(
        "spark.cistern.listeners", Broken.class.getName() + "," + Recorder.class.getName());
    try (Spark spark = Spark.local(properties)) {
      Shuffle shuffle = Shuffle.noiseWhoseFirstMapFailsOnce(spark, 1, 2, 3).runMapStage();
      shuffle.assertRightAnswer();
      shuffle.release();

      await()
          .atMost(Duration.ofMinutes(1))
          .untilAsserted(
              () ->
                  assertThat(HEARD)
                      .startsWith("registered 0: 2 x 3")
                      .containsSubsequence("committed 0: 1", "released 0")
                      .containsExactlyInAnyOrder(
                          "registered 0: 2 x 3",
                          "aborted 0: 0",
                          "committed 0: 0",
                          "committed 0: 1",
                          "read 0: 0-1",
                          "read 0: 1-2",
                          "read 0: 2-3",
                          "released 0"));
      assertThat(BYTES_READ.get()).isBetween(1L << 20, 2L << 20);
    }
  }

  /** Writes down what it hears. */
  public static final class Recorder implements ShuffleListener {
    @Override
    public void shuffleRegistered(int shuffle, int producers, int partitions) {
      HEARD.add("registered %d: %d x %d".formatted(shuffle, producers, partitions));
    }

    @Override
    public void attemptCommitted(int shuffle, int producer, long attempt) {
      HEARD.add("committed %d: %d".formatted(shuffle, producer));
    }

    @Override
    public void attemptAborted(int shuffle, int producer, long attempt) {
      HEARD.add("aborted %d: %d".formatted(shuffle, producer));
    }

    @Override
    public void readFinished(int shuffle, int start, int end, long bytes) {
      BYTES_READ.addAndGet(bytes);
      HEARD.add("read %d: %d-%d".formatted(shuffle, start, end));
    }

    @Override
    public void shuffleReleased(int shuffle) {
      HEARD.add("released " + shuffle);
    }
  }

  /** Throws at every commit. */
  public static final class Broken implements ShuffleListener {
    @Override
    public void attemptCommitted(int shuffle, int producer, long attempt) {
      throw new IllegalStateException("A listener's own fault");
    }
  }
}
