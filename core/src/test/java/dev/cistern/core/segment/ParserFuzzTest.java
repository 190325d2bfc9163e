package dev.cistern.core.segment;

import static dev.cistern.core.segment.RandomLog.SLOT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cistern.core.format.Batch;
import dev.cistern.core.format.Blocks;
import dev.cistern.core.format.Fuzz;
import dev.cistern.core.format.Golden;
import dev.cistern.core.memory.BufferPool;
import dev.cistern.core.model.CisternException;
import dev.cistern.core.model.Ranges;
import dev.cistern.core.rpc.Answer;
import dev.cistern.core.wire.Interval;
import dev.cistern.core.wire.Page;
import dev.cistern.core.wire.Range;
import dev.cistern.core.wire.ReadCursor;
import dev.cistern.core.wire.ReadRequest;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

/** Changes fields and then repairs the checksums, to reach the checks that lie behind those. */
final class ParserFuzzTest {
  private static final int ROUNDS = 20_000;
  private static final Interval ALL = Ranges.interval(1, 4);

  private final Random random = new Random(1);
  private final BufferPool pool = new BufferPool(1 << 20);
  private final Set<String> outcomes = new TreeSet<>();

  @Test
  void aForgedBatchIsRefusedOrCanBeSealedAndRead() throws IOException {
    for (int round = 0; round < ROUNDS; round++) {
      RandomLog log = new RandomLog(random, 1, 4, 20);
      byte[] forged = forge(log.batches(Ranges.interval(1, 1)).get(0));
      Batch batch;
      try {
        batch = Batch.verify(Unpooled.wrappedBuffer(forged), Golden.SALT, log.partitions);
      } catch (CisternException e) {
        outcomes.add(e.code().name());
        continue;
      }
      byte[] file = RandomLog.fileOf(log.partitions, 1, List.of(batch));
      Segment segment = RandomLog.open(Ranges.interval(1, 1), file);
      ReadRequest whole = request().setHigh(1).setVerify(true).build();
      assertThat(RandomLog.blocksOf(PageReader.read(whole, at -> segment, pool), pool))
          .hasSize(batch.blocks());
      outcomes.add("accepted");
    }
    assertThat(outcomes).containsExactly("CORRUPT", "INVALID", "accepted");
  }

  @Test
  void aForgedIndexIsDamageOrGivesNoMoreThanItsFile() throws IOException {
    for (int round = 0; round < ROUNDS; round++) {
      byte[] file = new RandomLog(random, 4, 3, 20).file(ALL);
      forgeFooter(Fuzz.view(file), RandomLog.open(ALL, file).index());
      try {
        Segment segment = RandomLog.open(ALL, file);
        ReadRequest request =
            request().setProducers(anyRange()).setVerify(random.nextBoolean()).build();
        assertFits(PageReader.read(request, at -> segment, pool), file);
        outcomes.add("accepted");
      } catch (DamagedSegmentException e) {
        outcomes.add("damaged");
      }
      assertThat(pool.used()).isZero();
    }
    assertThat(outcomes).containsExactly("accepted", "damaged");
  }

  @Test
  void anyNumbersInARequestGiveNoMoreThanTheFile() throws IOException {
    byte[] file = new RandomLog(random, 4, 8, 200).file(ALL);
    Segment segment = RandomLog.open(ALL, file);
    for (int round = 0; round < ROUNDS; round++) {
      ReadRequest.Builder request =
          request()
              .setPartitions(anyRange())
              .setProducers(anyRange())
              .setHigh(Fuzz.insteadOf(4, random))
              .setPageBytes(Fuzz.insteadOf(100, random));
      request.getCursorBuilder().setSegment(ALL).setEntry(Fuzz.insteadOf(0, random));
      PageReader.Finder finder = at -> Ranges.covers(ALL, at) ? segment : null;
      assertFits(PageReader.read(request.build(), finder, pool), file);
    }
    assertThat(pool.used()).isZero();
  }

  private byte[] forge(Batch batch) {
    byte[] bytes = ByteBufUtil.getBytes(batch.bytes());
    ByteBuffer view = Fuzz.view(bytes);
    int block = Batch.HEADER_BYTES;
    for (int skipped = random.nextInt(batch.blocks()); skipped > 0; skipped--) {
      block += Blocks.size(view, block);
    }
    if (random.nextInt(4) == 0) {
      Fuzz.changeField(view, 0, 3, random);
      view.putInt(12, Blocks.crc(view, 0, 12) ^ Golden.SALT);
    } else {
      Fuzz.changeField(view, block + 4, 6, random);
      int size = Blocks.size(view, block);
      if (size >= 4 && size <= bytes.length - block) {
        view.putInt(block, Blocks.crc(view, block + 4, size - 4) ^ Golden.SALT);
      }
    }
    return random.nextInt(8) == 0 ? Arrays.copyOf(bytes, random.nextInt(2 * bytes.length)) : bytes;
  }

  private void forgeFooter(ByteBuffer file, SegmentIndex index) {
    int start = (int) index.dataLength();
    int checksum = file.limit() - 12;
    for (int changes = random.nextInt(1, 4); changes > 0; changes--) {
      Fuzz.changeField(file, start, (checksum - start) / Integer.BYTES, random);
    }
    if (index.entries() > 1 && random.nextBoolean()) {
      // Moves the border between two entries, so that the lengths still add up.
      int shift = Fuzz.insteadOf(0, random);
      int length = start + 20;
      int nextLength = length + SegmentIndex.ENTRY_BYTES;
      file.putInt(length, file.getInt(length) + shift);
      file.putInt(nextLength, file.getInt(nextLength) - shift);
    }
    file.putInt(checksum, Blocks.crc(file, start, checksum - start));
  }

  private Range anyRange() {
    return random.nextBoolean()
        ? Ranges.ALL
        : Ranges.of(Fuzz.insteadOf(0, random), Fuzz.insteadOf(8, random));
  }

  private static void assertFits(Answer<Page> page, byte[] file) {
    assertThat(page.body().length()).isLessThan(file.length);
    page.body().release();
  }

  private static ReadRequest.Builder request() {
    return ReadRequest.newBuilder()
        .setSlot(SLOT)
        .setPartitions(Ranges.ALL)
        .setProducers(Ranges.ALL)
        .setCursor(ReadCursor.newBuilder().setPosition(1))
        .setHigh(ALL.getLast())
        .setPageBytes(1 << 20);
  }
}
