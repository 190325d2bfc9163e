package dev.cistern.core.segment;

import static dev.cistern.core.segment.RandomLog.SLOT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cistern.core.format.BatchBuilder;
import dev.cistern.core.format.Golden;
import dev.cistern.core.format.Origin;
import dev.cistern.core.memory.BufferPool;
import dev.cistern.core.model.Ids;
import dev.cistern.core.model.Ranges;
import dev.cistern.core.wire.Interval;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

final class SegmentFileTest {
  private static final Interval GOLDEN = Ranges.interval(21, 22);
  private final BufferPool pool = new BufferPool(1 << 20);

  @Test
  void writesAndReadsTheGoldenSegment() throws IOException {
    BatchBuilder second = new BatchBuilder(Unpooled.buffer(64), new Origin(Golden.SALT, 2, 1));
    second.add(5, 0, "rain".getBytes(UTF_8), 4);
    byte[] golden = Golden.bytes("segment");

    assertThat(RandomLog.fileOf(Ranges.of(4, 8), 21, List.of(Golden.batch(), second.build(0))))
        .isEqualTo(golden);
    Segment segment = RandomLog.open(GOLDEN, golden);
    PageReader.verify(segment, pool);
    assertThat(segment.index().entries()).isEqualTo(2);
  }

  @Property(seed = "1", tries = 15)
  void anyFlippedBitOrTruncationIsDamage(@ForAll long seed) throws IOException {
    Interval all = Ranges.interval(1, 4);
    byte[] file = new RandomLog(new Random(seed), 4, 3, 20).file(all);
    Segment intact = RandomLog.open(all, file);
    PageReader.verify(intact, pool);

    for (int bit = 0; bit < file.length * 8; bit++) {
      byte[] damaged = file.clone();
      damaged[bit / 8] ^= (byte) (1 << (bit % 8));
      assertThatThrownBy(() -> PageReader.verify(RandomLog.open(all, damaged), pool))
          .isInstanceOf(DamagedSegmentException.class);
    }
    for (int length = 0; length < file.length; length++) {
      byte[] torn = Arrays.copyOf(file, length);
      byte[] headless = Arrays.copyOfRange(file, length + 1, file.length);
      assertThatThrownBy(() -> RandomLog.open(all, torn))
          .isInstanceOf(DamagedSegmentException.class);
      assertThatThrownBy(() -> RandomLog.open(all, headless))
          .isInstanceOf(DamagedSegmentException.class);
    }
    assertThat(pool.used()).isZero();
  }

  @Test
  void aFileUnderAnotherNameIsDamage() throws IOException {
    byte[] file = Golden.bytes("segment");

    assertThatThrownBy(() -> RandomLog.open(Ranges.interval(21, 23), file))
        .hasMessageContaining("another segment");
    assertThatThrownBy(
            () ->
                SegmentIndex.read(
                    Ids.slot(Golden.SHUFFLE, 12), GOLDEN, RandomLog.bytesOf(file), file.length))
        .hasMessageContaining("another segment");
  }

  @Test
  void aLaterVersionIsNamed() throws IOException {
    byte[] file = Golden.bytes("segment");
    file[file.length - 8] = 2;

    assertThatThrownBy(() -> RandomLog.open(GOLDEN, file))
        .hasMessageContaining("unknown version 2");
  }

  @Test
  void aFailingStoreIsNotDamage() {
    IOException outage = new IOException("down");
    SegmentBytes down =
        (offset, into) -> {
          throw outage;
        };

    assertThatThrownBy(() -> SegmentIndex.read(SLOT, GOLDEN, down, 1000)).isSameAs(outage);
  }

  @Test
  void anIndexLongerThanTheFirstReadIsReadWhole() throws IOException {
    Interval all = Ranges.interval(1, 8);
    Segment segment = RandomLog.open(all, new RandomLog(new Random(1), 8, 5000, 4).file(all));

    assertThat(segment.index().footer().length).isGreaterThan(64 << 10);
    PageReader.verify(segment, pool);
  }

  @Test
  void theIndexHasNoEntryPerBlock() throws IOException {
    Interval all = Ranges.interval(1, 3000);
    SegmentIndex index =
        RandomLog.open(all, new RandomLog(new Random(1), 3000, 4, 1000).file(all)).index();
    int runs = (int) (index.dataLength() / SegmentWriter.RUN_BYTES);

    assertThat(index.entries()).isBetween(runs - 2, runs + 4);
  }

  @Test
  void keysNameTheSegmentAndNamesAreReadBack() {
    assertThat(new StoreLayout(null, "main").key(SLOT, GOLDEN))
        .isEqualTo("main/0102030405060708090a0b0c0d0e0f10/3-1/11/21-22");
    assertThat(StoreLayout.parseName("21-22")).contains(GOLDEN);
    assertThat(List.of("0-1", "01-2", "1-2.tmp", "1", "a/1-2"))
        .allMatch(name -> StoreLayout.parseName(name).isEmpty());
  }
}
