package dev.cistern.spark.rows;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cistern.client.codec.Compressor;
import dev.cistern.client.codec.Lz4Compressor;
import dev.cistern.client.codec.OpaqueEncoder;
import java.util.List;
import java.util.Random;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.junit.jupiter.api.Test;

/** Each coding is chosen for the data that it is meant for. */
class RowSizeTest {
  private static final Compressor LZ4 = Lz4Compressor.INSTANCE;
  private static final int ROWS = 2048;

  private final Random random = new Random(1);

  @Test
  void factRowsTakeAtMost17BytesAndLittleMoreInTinyBlocks() {
    long[] bounds = {1, 5_000_000, 30_000_000, 2000, 300_000, 400, 100, 20_000, 1_000_000};
    List<byte[]> rows =
        rows(() -> Blocks.row(LongStream.of(bounds).map(random::nextLong).toArray()));

    assertThat(Blocks.roundTrip(8, LZ4, rows).length).isLessThan(17 * ROWS);
    assertThat(Blocks.roundTrip(8, LZ4, rows.subList(0, 5)).length).isLessThan(5 * 20);
  }

  @Test
  void aColumnTakesTheBitsOfItsRange() {
    double[] few = random.doubles(8).toArray();

    assertBits(0, () -> 123_456_789);
    assertBits(10, () -> random.nextLong(-500, 500));
    assertBits(10, () -> Integer.toUnsignedLong(random.nextInt(-500, 500)));
    assertBits(10, () -> (1 << 20) + random.nextInt(-500, 500));
    assertBits(10, () -> random.nextLong(1000) << 40);
    assertBits(10, () -> random.nextInt(5) == 0 ? 0 : 1_700_000_000L + random.nextInt(1000));
    assertBits(10, () -> Double.doubleToLongBits(random.nextInt(-500, 500) / 100.0));
    assertBits(5, () -> Double.doubleToLongBits(few[random.nextInt(few.length)]));
  }

  @Test
  void offsetsAndRowLengthsFollowFromSizes() {
    List<byte[]> rows =
        rows(
            () -> {
              int first = random.nextInt(16);
              int second = random.nextInt(16);
              long[] words = new long[3 + (first + 7) / 8 + (second + 7) / 8];
              words[1] = 24L << 32 | first;
              words[2] = (24L + (first + 7) / 8 * 8L) << 32 | second;
              return Blocks.row(words);
            });

    assertThat(Blocks.roundTrip(2, LZ4, rows).length).isLessThan(ROWS * 12 / 8);
  }

  @Test
  void fieldsThatRepeatTogetherAreNoLargerThanWithPlainCompression() {
    List<byte[]> rows = rows(() -> Blocks.row(new Random(random.nextInt(50)).longs(21).toArray()));
    int compressed = Blocks.encode(new OpaqueEncoder(LZ4), rows).length;

    assertThat(Blocks.roundTrip(20, LZ4, rows).length).isLessThan(compressed * 11 / 10);
  }

  @Test
  void rowsThatDoNotPackAreSoonReadInPlace() {
    List<byte[]> rows = rows(() -> Blocks.row(random.longs(25).toArray()));
    RowEncoder encoder = new RowEncoder(24, LZ4);
    Blocks.encode(encoder, rows);
    byte[] payload = Blocks.encode(encoder, rows);
    RowDecoder decoder = new RowDecoder(24, LZ4);
    UnsafeRow row = new UnsafeRow(24);

    decoder.reset(payload, 0, payload.length);
    decoder.next(row);

    assertThat(row.getBaseObject()).isSameAs(payload);
    assertThat(payload.length).isLessThan(200 * ROWS + 50);
  }

  private static void assertBits(int bits, LongSupplier column) {
    byte[] payload = Blocks.roundTrip(1, LZ4, rows(() -> Blocks.row(0, column.getAsLong())));

    assertThat(payload.length * 8.0 / ROWS).isLessThan(bits + 0.5);
  }

  private static List<byte[]> rows(Supplier<byte[]> row) {
    return Stream.generate(row).limit(ROWS).toList();
  }
}
