package dev.cistern.core.segment;

import static dev.cistern.core.segment.RandomLog.SLOT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cistern.core.memory.BufferPool;
import dev.cistern.core.model.CisternException;
import dev.cistern.core.model.Ranges;
import dev.cistern.core.rpc.Answer;
import dev.cistern.core.segment.RandomLog.Block;
import dev.cistern.core.wire.ErrorCode;
import dev.cistern.core.wire.Interval;
import dev.cistern.core.wire.Page;
import dev.cistern.core.wire.Range;
import dev.cistern.core.wire.ReadCursor;
import dev.cistern.core.wire.ReadRequest;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class PageReaderTest {
  private final BufferPool pool = new BufferPool(32 << 20);

  @Property(seed = "1", tries = 120)
  void anyRangesAndPageSizesGiveExactlyTheRightBlocks(@ForAll long seed) throws IOException {
    Random random = new Random(seed);
    int length = 1 + random.nextInt(50);
    RandomLog log = new RandomLog(random, length, 1 + random.nextInt(8), 1 << random.nextInt(18));
    List<Segment> segments = new ArrayList<>();
    List<MemoryBytes> memory = new ArrayList<>();
    for (int first = 1, last; first <= length; first = last + 1) {
      last = random.nextInt(first, length + 1);
      Interval interval = Ranges.interval(first, last);
      Segment stored = RandomLog.open(interval, log.file(interval));
      MemoryBytes copy = new MemoryBytes(pool, stored.index().dataLength());
      memory.add(copy);
      SegmentIndex index =
          SegmentWriter.write(SLOT, log.partitions, first, log.batches(interval), copy);
      segments.add(random.nextBoolean() ? stored : new Segment(index, copy));
    }
    assertThat(pool.used())
        .isEqualTo(
            segments.stream()
                .mapToLong(segment -> MemoryBytes.footprint(segment.index().dataLength()))
                .sum());

    for (int read = 0; read < 12; read++) {
      ReadRequest request =
          request(1 + random.nextInt(length))
              .setPartitions(anyRange(random, log.partitions.getEnd()))
              .setProducers(anyRange(random, RandomLog.PRODUCERS))
              .setPageBytes(random.nextInt(1 << random.nextInt(26)))
              .setVerify(random.nextInt(4) == 0)
              .build();
      List<Block> expected =
          segments.stream()
              .map(segment -> segment.index().interval())
              .filter(interval -> interval.getFirst() <= request.getHigh())
              .flatMap(
                  interval ->
                      log
                          .expected(interval, request.getPartitions(), request.getProducers())
                          .stream())
              .toList();
      assertThat(readAll(request, segments)).isEqualTo(expected);
    }
    memory.forEach(MemoryBytes::release);
    assertThat(pool.used()).isZero();
  }

  @Property(seed = "1", tries = 10)
  void aFlippedBitGivesAnErrorOrTheRightBlocks(@ForAll long seed) throws IOException {
    Random random = new Random(seed);
    Interval all = Ranges.interval(1, 6);
    RandomLog log = new RandomLog(random, 6, 3, 10);
    byte[] file = log.file(all);
    Segment segment = RandomLog.open(all, file);
    int errors = 0;
    for (int bit = 0; bit < segment.index().dataLength() * 8; bit++) {
      Range producers = anyRange(random, RandomLog.PRODUCERS);
      file[bit / 8] ^= (byte) (1 << (bit % 8));
      try {
        assertThat(readAll(request(6).setProducers(producers).build(), List.of(segment)))
            .isEqualTo(log.expected(all, Ranges.ALL, producers));
      } catch (CisternException e) {
        assertThat(e.code()).isEqualTo(ErrorCode.CORRUPT);
        errors++;
      }
      file[bit / 8] ^= (byte) (1 << (bit % 8));
    }
    assertThat(errors).isPositive();
    assertThat(pool.used()).isZero();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aCopyThatShrankIsDamage(boolean verify) throws IOException {
    Interval all = Ranges.interval(1, 6);
    byte[] file = new RandomLog(new Random(1), 6, 3, 100).file(all);
    SegmentIndex index = RandomLog.open(all, file).index();
    Segment shrunk =
        new Segment(index, RandomLog.bytesOf(Arrays.copyOf(file, (int) index.dataLength() - 1)));

    assertThatThrownBy(() -> readAll(request(6).setVerify(verify).build(), List.of(shrunk)))
        .isInstanceOf(DamagedSegmentException.class);
    assertThat(pool.used()).isZero();
  }

  @Test
  void aGapInTheLogIsMissingAndNotTheEnd() throws IOException {
    RandomLog log = new RandomLog(new Random(1), 5, 3, 100);
    List<Segment> segments = List.of(open(log, 1, 2), open(log, 4, 5));

    assertThatThrownBy(() -> readAll(request(5).build(), segments))
        .hasMessageContaining("position 3")
        .isInstanceOfSatisfying(
            CisternException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.MISSING));
  }

  @Test
  void aCursorIntoAnotherSegmentRestartsTheOneFound() throws IOException {
    RandomLog log = new RandomLog(new Random(1), 5, 3, 100);
    ReadCursor elsewhere =
        ReadCursor.newBuilder()
            .setPosition(1)
            .setSegment(Ranges.interval(1, 4))
            .setEntry(2)
            .build();

    assertThat(readAll(request(5).setCursor(elsewhere).build(), List.of(open(log, 1, 5))))
        .isEqualTo(log.expected(Ranges.interval(1, 5), Ranges.ALL, Ranges.ALL));
  }

  @Test
  void aPageEndsAtTheFirstEntryPastItsSize() throws IOException {
    Segment segment = open(new RandomLog(new Random(1), 1000, 2, 2000), 1, 1000);

    Answer<Page> page =
        PageReader.read(request(1000).setPageBytes(200_000).build(), position -> segment, pool);

    assertThat(page.body().length()).isBetween(200_000, 200_000 + SegmentWriter.RUN_BYTES + 2100);
    assertThat(page.message().getNextEntry()).isPositive();
    page.body().release();
  }

  private static Segment open(RandomLog log, long first, long last) throws IOException {
    return RandomLog.open(Ranges.interval(first, last), log.file(Ranges.interval(first, last)));
  }

  private static ReadRequest.Builder request(long high) {
    return ReadRequest.newBuilder()
        .setSlot(SLOT)
        .setPartitions(Ranges.ALL)
        .setProducers(Ranges.ALL)
        .setCursor(ReadCursor.newBuilder().setPosition(1))
        .setHigh(high)
        .setPageBytes(1 << 20);
  }

  private static Range anyRange(Random random, int limit) {
    int start = random.nextInt(limit + 1);
    return random.nextInt(3) == 0 ? Ranges.ALL : Ranges.of(start, random.nextInt(start, limit + 2));
  }

  private List<Block> readAll(ReadRequest request, List<Segment> segments) throws IOException {
    PageReader.Finder finder =
        position ->
            segments.stream()
                .filter(segment -> Ranges.covers(segment.index().interval(), position))
                .findFirst()
                .orElse(null);
    List<Block> blocks = new ArrayList<>();
    ReadCursor cursor = request.getCursor();
    while (cursor.getPosition() <= request.getHigh()) {
      Answer<Page> answer =
          PageReader.read(request.toBuilder().setCursor(cursor).build(), finder, pool);
      blocks.addAll(RandomLog.blocksOf(answer, pool));
      Page page = answer.message();
      Interval last = page.getSegments(page.getSegmentsCount() - 1);
      ReadCursor next =
          ReadCursor.newBuilder()
              .setPosition(page.getNextEntry() == 0 ? last.getLast() + 1 : last.getFirst())
              .setSegment(last)
              .setEntry(page.getNextEntry())
              .build();
      assertThat(next).isNotEqualTo(cursor);
      cursor = next;
    }
    return blocks;
  }
}
