package dev.cistern.core.format;

import static dev.cistern.core.format.Golden.SALT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cistern.core.model.CisternException;
import dev.cistern.core.model.Ids;
import dev.cistern.core.model.Ranges;
import dev.cistern.core.wire.ErrorCode;
import dev.cistern.core.wire.Range;
import dev.cistern.core.wire.ShuffleKey;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

final class BatchTest {
  private static final Range PARTITIONS = Ranges.of(5, 100);

  @Test
  void writesAndReadsTheGoldenBatch() throws IOException {
    byte[] golden = Golden.bytes("batch");

    assertThat(ByteBufUtil.getBytes(Golden.batch().bytes())).isEqualTo(golden);
    assertThat(verify(golden))
        .isEqualTo(new Batch(Unpooled.wrappedBuffer(golden), 7, (1L << 32) + 9, 4, 2));
  }

  @Test
  void writesAndReadsTheGoldenBlock() throws IOException {
    byte[] golden = Golden.bytes("block");
    ByteBuffer block = Blocks.view(Unpooled.wrappedBuffer(golden));

    assertThat(ByteBufUtil.getBytes(Golden.batch().bytes(), Batch.HEADER_BYTES, golden.length))
        .isEqualTo(golden);
    assertThat(Blocks.verify(block, 0, golden.length, SALT)).isEqualTo(golden.length);
    assertThat(Blocks.partition(block, 0)).isEqualTo(5);
    assertThat(Blocks.ordinal(block, 0)).isEqualTo(2);
  }

  @Property(seed = "1", tries = 30)
  void anyFlippedBitTruncationOrExtensionIsCorrupt(@ForAll long seed) {
    Random random = new Random(seed);
    BatchBuilder builder =
        new BatchBuilder(
            Unpooled.buffer(200), new Origin(SALT, random.nextInt(1000), random.nextLong()));
    byte[] payload = new byte[60];
    for (int partition = 5; builder.hasRoomFor(payload.length); partition += random.nextInt(3)) {
      random.nextBytes(payload);
      builder.add(partition, random.nextInt(9), payload, random.nextInt(payload.length));
    }
    Batch batch = builder.build(random.nextInt(1000));
    byte[] intact = ByteBufUtil.getBytes(batch.bytes());
    assertThat(verify(intact)).isEqualTo(batch);

    for (int bit = 0; bit < intact.length * 8; bit++) {
      byte[] damaged = intact.clone();
      damaged[bit / 8] ^= (byte) (1 << (bit % 8));
      assertRefused(damaged, ErrorCode.CORRUPT);
    }
    for (int length = 0; length < intact.length + 40; length++) {
      if (length != intact.length) {
        assertRefused(Arrays.copyOf(intact, length), ErrorCode.CORRUPT);
      }
    }
  }

  @Test
  void aBatchOfAnotherShuffleOrIncarnationIsCorrupt() {
    for (ShuffleKey other :
        List.of(
            Ids.shuffle(Golden.APPLICATION, 4, 1),
            Ids.shuffle(Golden.APPLICATION, 3, 2),
            Ids.shuffle(Ids.newApplication(new Random(1)), 3, 1))) {
      assertRefused(batchOf(new Origin(Blocks.salt(other), 0, 0), 5), ErrorCode.CORRUPT);
    }
  }

  @Test
  void blocksOutOfPlaceAreInvalid() {
    Origin origin = new Origin(SALT, 1, 1);
    assertRefused(batchOf(origin, 4), ErrorCode.INVALID);
    assertRefused(batchOf(origin, 100), ErrorCode.INVALID);
    assertRefused(batchOf(origin, 7, 6), ErrorCode.INVALID);
    assertRefused(batchOf(new Origin(SALT, -1, 1), 5), ErrorCode.INVALID);
    for (Origin other : List.of(new Origin(SALT, 2, 1), new Origin(SALT, 1, 2))) {
      byte[] mixed = batchOf(origin, 5, 6);
      System.arraycopy(batchOf(other, 5), 0, mixed, 0, BatchBuilder.sizeFor(0));
      assertRefused(mixed, ErrorCode.INVALID);
    }
  }

  @Test
  void aLaterVersionIsInvalid() throws IOException {
    ByteBuffer later = ByteBuffer.wrap(Golden.bytes("batch")).order(ByteOrder.LITTLE_ENDIAN);
    later.putInt(0, 2).putInt(12, Blocks.crc(later, 0, 12) ^ SALT);

    assertRefused(later.array(), ErrorCode.INVALID);
  }

  @Test
  void aBufferOfTheAnnouncedSizeHoldsExactlyThatPayload() {
    BatchBuilder builder =
        new BatchBuilder(Unpooled.buffer(BatchBuilder.sizeFor(10)), new Origin(SALT, 0, 0));
    assertThat(builder.hasRoomFor(11)).isFalse();
    assertThat(builder.hasRoomFor(10)).isTrue();
    builder.add(5, 0, new byte[10], 10);
    assertThat(builder.hasRoomFor(0)).isFalse();
  }

  private static byte[] batchOf(Origin origin, int... partitions) {
    BatchBuilder builder = new BatchBuilder(Unpooled.buffer(200), origin);
    Arrays.stream(partitions).forEach(partition -> builder.add(partition, 0, new byte[0], 0));
    return ByteBufUtil.getBytes(builder.build(0).bytes());
  }

  private static Batch verify(byte[] bytes) {
    return Batch.verify(Unpooled.wrappedBuffer(bytes), SALT, PARTITIONS);
  }

  private static void assertRefused(byte[] bytes, ErrorCode code) {
    assertThatThrownBy(() -> verify(bytes))
        .isInstanceOfSatisfying(CisternException.class, e -> assertThat(e.code()).isEqualTo(code));
  }
}
