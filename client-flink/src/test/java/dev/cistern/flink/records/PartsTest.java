package dev.cistern.flink.records;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cistern.client.codec.ByteSink;
import dev.cistern.client.codec.Lz4Compressor;
import dev.cistern.client.codec.MalformedPayloadException;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PartsTest {
  private static final HexFormat HEX = HexFormat.of();

  private final PartDecoder decoder = new PartDecoder(Lz4Compressor.INSTANCE);

  @Test
  void anyRecordsOfOneLengthComeBackUnchanged() {
    int packed = 0;
    for (int seed = 0; seed < 3000; seed++) {
      Random random = new Random(seed);
      byte[] model =
          new byte[random.nextInt(50) == 0 ? random.nextInt(2040, 2056) : random.nextInt(4, 70)];
      random.nextBytes(model);
      model[0] = 0;
      int[] varying = random.ints(random.nextInt(8), 1, model.length).toArray();
      List<byte[]> records = new ArrayList<>();
      for (int count = random.nextInt(1, 40); count > 0; count--) {
        byte[] record = model.clone();
        Arrays.stream(varying).forEach(at -> record[at] ^= (byte) (1 << random.nextInt(9)));
        records.add(record);
      }
      if (random.nextBoolean()) {
        records.add(new byte[] {0, 0, 0, 1, 2});
      }

      byte[] payload = encode(records);

      assertThat(decode(payload)).as("seed %d", seed).isEqualTo(join(records));
      packed += payload[0] == Part.PACKED.tag ? 1 : 0;
    }
    assertThat(packed).as("both forms were tried").isBetween(1000, 2900);
  }

  @Test
  void formatIsFrozen() {
    List<byte[]> entries = new ArrayList<>();
    for (String value : List.of("0001", "0102", "0203", "0304")) {
      entries.add(HEX.parseHex("000000060000" + value + "0000"));
    }
    entries.add(HEX.parseHex("0000000109"));
    entries.add(HEX.parseHex("ffaabb"));

    assertThat(HEX.formatHex(encode(entries)))
        .isEqualTo(
            "01040a00000006000000010000" + "0042" + "010302020305" + "000a0000000109" + "ff04aabb");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "07", // An unknown tag.
        "010407", // Records shorter than a word.
        "010008", // No records.
        "01ffffff7f08000000000000000000", // Too many.
        "010208000000000000000054aabbccdd", // A code that reaches past its word.
        "010308000000000000000001aa", // A code is missing.
      })
  void malformedPayloadIsRefused(String payload) {
    assertThatThrownBy(() -> decode(HEX.parseHex(payload)))
        .isInstanceOf(MalformedPayloadException.class);
  }

  private static byte[] encode(List<byte[]> entries) {
    int[] lengths = entries.stream().mapToInt(entry -> entry.length).toArray();
    int[] offsets = new int[lengths.length];
    for (int i = 1; i < offsets.length; i++) {
      offsets[i] = offsets[i - 1] + lengths[i - 1];
    }
    ByteSink payload = new ByteSink();
    new PartEncoder(Lz4Compressor.INSTANCE, () -> {})
        .encode(join(entries), offsets, lengths, 0, offsets.length, payload);
    return Arrays.copyOf(payload.bytes(), payload.size());
  }

  private byte[] decode(byte[] payload) {
    List<byte[]> parts = new ArrayList<>();
    decoder.reset(payload, 0, payload.length);
    while (decoder.hasNext()) {
      decoder.next();
      ByteBuffer content = decoder.content();
      byte[] bytes = new byte[content.remaining()];
      content.get(bytes);
      parts.add(bytes);
    }
    return join(parts);
  }

  private static byte[] join(List<byte[]> pieces) {
    ByteArrayOutputStream all = new ByteArrayOutputStream();
    pieces.forEach(all::writeBytes);
    return all.toByteArray();
  }
}
