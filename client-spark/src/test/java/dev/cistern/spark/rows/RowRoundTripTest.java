package dev.cistern.spark.rows;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cistern.client.codec.ByteSink;
import dev.cistern.client.codec.Compressor;
import dev.cistern.client.codec.Lz4Compressor;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RowRoundTripTest {
  private static final Compressor LZ4 = Lz4Compressor.INSTANCE;

  @Property(tries = 80)
  void sparkRowsOfAnySchemaComeBack(
      @ForAll long seed, @ForAll @IntRange(max = 70) int numFields, @ForAll boolean compress) {
    Random random = new Random(seed);
    Schemas.Field schema = Schemas.struct(random, numFields, random.nextInt(3));
    UnsafeProjection projection = UnsafeProjection.create((StructType) schema.type());
    Compressor compressor = compress ? LZ4 : Compressor.NONE;
    RowEncoder encoder = new RowEncoder(numFields, compressor);
    RowDecoder decoder = new RowDecoder(numFields, compressor);
    UnsafeRow row = new UnsafeRow(numFields);

    for (int count : new int[] {1, 5, 13, 256 + random.nextInt(3), 40}) {
      List<byte[]> rows = new ArrayList<>();
      while (rows.size() < count) {
        rows.add(projection.apply((InternalRow) schema.values().get()).copy().getBytes());
      }
      byte[] payload = Blocks.encode(encoder, rows);

      List<byte[]> decoded = new ArrayList<>();
      decoder.reset(payload, 0, payload.length);
      while (decoder.hasNext()) {
        decoder.next(row);
        decoded.add(row.copy().getBytes());
      }
      Blocks.assertSameRows(decoded, rows);
    }
  }

  @Property(tries = 3000)
  void anyWordsAndLengthsComeBack(
      @ForAll long seed, @ForAll @IntRange(max = 9) int numFields, @ForAll boolean compress) {
    Random random = new Random(seed);
    Compressor compressor = compress ? LZ4 : Compressor.NONE;
    RowEncoder encoder = new RowEncoder(numFields, compressor);
    RowDecoder decoder = new RowDecoder(numFields, compressor);

    for (int block = 0; block < 5; block++) {
      List<byte[]> rows = Words.rows(random, numFields);
      byte[] payload = Blocks.encode(encoder, rows);

      int after = random.nextBoolean() ? random.nextInt(9) : 200;
      Blocks.assertSameRows(Blocks.decode(decoder, payload, random.nextInt(9), after), rows);
    }
  }

  @Test
  void everyWidthAndShiftComesBack() {
    Random random = new Random(1);
    for (int width = 1; width <= 64; width++) {
      for (int shift = 0; shift + width <= 64; shift++) {
        long base = random.nextLong();
        List<byte[]> rows = new ArrayList<>();
        while (rows.size() < 35) {
          long code = random.nextLong() >>> (64 - width) << shift;
          rows.add(Blocks.row(0, code, base + code));
        }
        Blocks.roundTrip(2, Compressor.NONE, rows);
      }
    }
  }

  @Test
  void rowsWithoutFieldsAreOnlyCounted() {
    assertThat(Blocks.roundTrip(0, LZ4, Collections.nCopies(100_000, new byte[0]))).hasSize(3);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aHugeRowComesBack(boolean compressible) {
    byte[] huge = new byte[32 << 20];
    if (!compressible) {
      new Random(1).nextBytes(huge);
    }

    byte[] payload = Blocks.roundTrip(1, LZ4, List.of(huge));

    assertThat(payload.length).isLessThan(compressible ? huge.length / 100 : huge.length + 20);
  }

  @Test
  void readingPastTheLastRowThrows() {
    RowDecoder decoder = new RowDecoder(1, LZ4);
    Blocks.decode(decoder, Blocks.roundTrip(1, LZ4, List.of(Blocks.row(0, 1))), 0, 0);

    assertThatThrownBy(() -> decoder.next(new UnsafeRow(1)))
        .isInstanceOf(NoSuchElementException.class);
  }

  @Test
  void aRowOutsideTheArenaThrows() {
    RowEncoder encoder = new RowEncoder(1, LZ4);

    assertThatThrownBy(
            () -> encoder.encode(new byte[16], new int[] {8}, new int[] {16}, 0, 1, new ByteSink()))
        .isInstanceOf(IndexOutOfBoundsException.class);
  }
}
