package dev.cistern.client.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OpaqueEncodingTest {
  private static final Compressor LZ4 = Lz4Compressor.INSTANCE;

  @Property(tries = 300)
  void recordsComeBackConcatenated(
      @ForAll long seed,
      @ForAll @IntRange(min = 1, max = 256) int alphabet,
      @ForAll @IntRange(min = 1, max = 400) int count,
      @ForAll boolean compress) {
    Random random = new Random(seed);
    byte[] arena = bytes(random, 5000, alphabet);
    int[] offsets = random.ints(count + 2, 0, 4000).toArray();
    int[] lengths = random.ints(count + 2, 0, 1 + random.nextInt(1000)).toArray();
    ByteArrayOutputStream expected = new ByteArrayOutputStream();
    for (int i = 1; i <= count; i++) {
      expected.write(arena, offsets[i], lengths[i]);
    }
    Compressor compressor = compress ? LZ4 : Compressor.NONE;
    ByteSink sink = new ByteSink();
    sink.write(7);

    new OpaqueEncoder(compressor).encode(arena, offsets, lengths, 1, count + 1, sink);
    OpaqueDecoder decoder = new OpaqueDecoder(compressor);
    decoder.reset(sink.bytes(), 1, sink.size() - 1);

    int start = decoder.offset();
    assertThat(Arrays.copyOfRange(decoder.bytes(), start, start + decoder.length()))
        .isEqualTo(expected.toByteArray());
    assertThat(sink.size() - 1).isLessThanOrEqualTo(expected.size() + 3);
  }

  @Test
  void rawRecordsAreReadInPlace() {
    byte[] payload = encode(new OpaqueEncoder(LZ4), bytes(new Random(1), 1000, 256));
    OpaqueDecoder decoder = new OpaqueDecoder(LZ4);

    decoder.reset(payload, 0, payload.length);

    assertThat(decoder.bytes()).isSameAs(payload);
    assertThat(decoder.offset()).isEqualTo(OpaqueEncoder.rawHeaderBytes(1000));
  }

  @Test
  void compressionPausesAfterNoiseAndResumes() {
    OpaqueEncoder encoder = new OpaqueEncoder(LZ4);
    byte[] noise = bytes(new Random(1), 1000, 256);
    for (int i = 0; i < 100; i++) {
      encode(encoder, noise);
    }

    int skipped = 0;
    while (skipped < 1000 && encode(encoder, new byte[1000]).length > 1000) {
      skipped++;
    }

    assertThat(skipped).isBetween(1, 64);
    assertThat(encode(encoder, new byte[1000]).length).isLessThan(50);
  }

  @Test
  void missesOnSmallBlocksDoNotSkipALargeOne() {
    OpaqueEncoder encoder = new OpaqueEncoder(LZ4);
    for (int i = 0; i < 1000; i++) {
      encode(encoder, bytes(new Random(i), 100, 256));
    }

    assertThat(encode(encoder, new byte[10_000]).length).isLessThan(100);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "", // no header
        "0441", // one of two raw bytes
        "024141", // a byte too many
        "ffffffffffffffffffffff", // an endless number
        "8080808010", // 2 GiB
        "ffffffff0f021041", // two bytes of LZ4 that claim 2 GiB
        "05021041", // LZ4 that yields one of two bytes
        "0303204141", // LZ4 that yields two bytes for one
        "29051041ff0000", // an LZ4 match before the start
        "03051041" // a compressed length past the end
      })
  void malformedPayloadsThrow(String hex) {
    byte[] payload = HexFormat.of().parseHex(hex);

    assertThatThrownBy(() -> new OpaqueDecoder(LZ4).reset(payload, 0, payload.length))
        .isInstanceOf(MalformedPayloadException.class);
  }

  @Test
  void aDecoderWithoutTheCompressorThrows() {
    byte[] payload = encode(new OpaqueEncoder(LZ4), new byte[1000]);

    assertThatThrownBy(() -> new OpaqueDecoder(Compressor.NONE).reset(payload, 0, payload.length))
        .hasMessageContaining("compression is switched off");
  }

  private static byte[] encode(OpaqueEncoder encoder, byte[] record) {
    ByteSink sink = new ByteSink();
    encoder.encode(record, new int[] {0}, new int[] {record.length}, 0, 1, sink);
    return Arrays.copyOf(sink.bytes(), sink.size());
  }

  private static byte[] bytes(Random random, int length, int alphabet) {
    byte[] bytes = new byte[length];
    for (int i = 0; i < length; i++) {
      bytes[i] = (byte) random.nextInt(alphabet);
    }
    return bytes;
  }
}
