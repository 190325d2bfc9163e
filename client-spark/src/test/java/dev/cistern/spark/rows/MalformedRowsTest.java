package dev.cistern.spark.rows;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cistern.client.codec.Lz4Compressor;
import dev.cistern.client.codec.MalformedPayloadException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MalformedRowsTest {
  @Property(tries = 1000)
  void aPayloadOfAnotherLengthThrows(@ForAll long seed, @ForAll @IntRange(max = 5) int numFields) {
    Random random = new Random(seed);
    byte[] payload = payload(random, numFields);
    RowDecoder decoder = new RowDecoder(numFields, Lz4Compressor.INSTANCE);

    for (int length : new int[] {random.nextInt(payload.length), payload.length + 1}) {
      byte[] resized = Arrays.copyOf(payload, length);
      assertThatThrownBy(() -> Blocks.decode(decoder, resized, 0, random.nextInt(2) * 200))
          .isInstanceOf(MalformedPayloadException.class);
    }
  }

  /** A changed value can be well-formed: finding that is the block checksum's job. */
  @Property(tries = 1000)
  void aDamagedPayloadThrowsOrStaysInBounds(
      @ForAll long seed, @ForAll @IntRange(max = 5) int numFields) {
    Random random = new Random(seed);
    byte[] payload = payload(random, numFields);
    RowDecoder decoder = new RowDecoder(numFields, Lz4Compressor.INSTANCE);

    for (int attempt = 0; attempt < 20; attempt++) {
      byte[] damaged = payload.clone();
      int reach = attempt % 2 == 0 ? damaged.length : Math.min(damaged.length, 12);
      damaged[random.nextInt(reach)] = (byte) random.nextInt();
      List<byte[]> rows = new ArrayList<>();
      try {
        decoder.reset(damaged, 0, damaged.length);
        while (decoder.hasNext() && rows.size() < 10_000) {
          decoder.next(rows, Blocks::addCopy);
        }
      } catch (MalformedPayloadException expected) {
        // Any other exception, such as the bounds check on each row, fails the property.
      }
    }
  }

  @ParameterizedTest
  @CsvSource({
    "01, row count",
    "8180808020, row count",
    "05 00 3a, unknown width",
    "05 00 3f0700, unknown scale",
    "05 00 3e01 00 0101, entry that is not there",
    "05 00 3e00 00 00, entry that is not there",
    "05 00 3d 00 00, tails that are not there",
    "07 0241 00 00 4001, length is out of range",
    "07 0241 00 00 408080808020, length is out of range",
    "07 0241 00 00 4004, do not add up",
    "07 0241 00 00 00, do not add up",
    "05 00 00 00, left over"
  })
  void eachFaultIsNamed(String hex, String problem) {
    byte[] payload = HexFormat.of().parseHex(hex.replace(" ", ""));
    RowDecoder decoder = new RowDecoder(1, Lz4Compressor.INSTANCE);

    assertThatThrownBy(() -> Blocks.decode(decoder, payload, 0, 0))
        .isInstanceOf(MalformedPayloadException.class)
        .hasMessageContaining(problem);
  }

  private static byte[] payload(Random random, int numFields) {
    return Blocks.encode(
        new RowEncoder(numFields, Lz4Compressor.INSTANCE), Words.rows(random, numFields));
  }
}
