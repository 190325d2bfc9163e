package dev.cistern.spark.rows;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cistern.client.codec.Compressor;
import dev.cistern.client.codec.Lz4Compressor;
import java.io.IOException;
import java.io.InputStream;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Properties;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Freezes the format of docs/row-encoding.md. */
class GoldenRowsTest {
  enum Sample {
    DOCUMENTED(2, 3, i -> Blocks.row(0, 5 + i, 300)),
    FRAMES(
        5,
        19,
        i ->
            Blocks.row(
                0,
                1_000_000 + i,
                Integer.toUnsignedLong(i - 9),
                (i - 9L) << 40,
                i % 4 == 0 ? 0 : 1_700_000_000 + i,
                i * 0x9E37_79B9_7F4A_7C15L)),
    DECIMALS(1, 19, i -> Blocks.row(0, Double.doubleToLongBits((i * 7 - 50) / 100.0))),
    DICTIONARY(1, 19, i -> Blocks.row(0, (i % 3 + 1) * 0x9E37_79B9_7F4A_7C15L)),
    SPANS(
        2,
        19,
        i ->
            i % 5 == 0
                ? Blocks.row(1, 0, 24L << 32 | 1, 'x')
                : Blocks.row(0, 24L << 32 | i % 8 + 1, 40L << 32 | 2, i, 0, 'y')),
    TWO_TILES(1, 260, i -> Blocks.row(0, i / 128)),
    WHOLE(1, 3, i -> "abcdefghij".substring(4 * i).getBytes(US_ASCII)),
    WHOLE_ALIGNED(0, 2, i -> "8 bytes!".repeat(32).getBytes(US_ASCII));

    private final int numFields;
    private final int count;

    @SuppressWarnings("ImmutableEnumChecker")
    private final IntFunction<byte[]> row;

    Sample(int numFields, int count, IntFunction<byte[]> row) {
      this.numFields = numFields;
      this.count = count;
      this.row = row;
    }
  }

  @ParameterizedTest
  @EnumSource
  void payloadsMatchTheGoldenFile(Sample sample) throws IOException {
    List<byte[]> rows = IntStream.range(0, sample.count).mapToObj(sample.row).toList();

    byte[] payload = Blocks.roundTrip(sample.numFields, Compressor.NONE, rows);

    assertThat(HexFormat.of().formatHex(payload)).isEqualTo(golden(sample.name()));
  }

  /** Only decoded, because LZ4 releases may compress the same bytes differently. */
  @Test
  void compressedTailsAreDecoded() throws IOException {
    List<byte[]> rows = Collections.nCopies(20, Blocks.row(0, 16L << 32 | 1, 'z'));
    byte[] payload = HexFormat.of().parseHex(golden("LZ4"));

    Blocks.assertSameRows(
        Blocks.decode(new RowDecoder(1, Lz4Compressor.INSTANCE), payload, 0, 0), rows);
  }

  private static String golden(String name) throws IOException {
    try (InputStream file = GoldenRowsTest.class.getResourceAsStream("golden.properties")) {
      Properties payloads = new Properties();
      payloads.load(file);
      return payloads.getProperty(name);
    }
  }
}
