package dev.cistern.chaos.faults;

import dev.cistern.core.store.Store;
import dev.cistern.core.store.StoredObject;
import dev.cistern.testkit.Contents;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.SplittableRandom;
import java.util.function.IntUnaryOperator;

/**
 * Damage to one bit.
 *
 * @param position chooses the byte, given the victim's length
 */
public record BitFlip(IntUnaryOperator position, int bit) {
  /** One flip in four is near the end, or hardly any would meet a footer. */
  static BitFlip anywhere(long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    return new BitFlip(
        length ->
            length - 1 - random.nextInt(random.nextInt(4) == 0 ? Math.min(length, 256) : length),
        random.nextInt(Byte.SIZE));
  }

  /** In place, so that whoever has the file open sees it. Returns false if the file is empty. */
  public boolean in(Path segment) throws IOException {
    try (FileChannel file =
        FileChannel.open(segment, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
      int at = position.applyAsInt(Math.max(1, Math.toIntExact(file.size())));
      ByteBuffer one = ByteBuffer.allocate(1);
      return file.read(one, at) == 1 && file.write(one.put(0, flip(one.get(0))).flip(), at) == 1;
    }
  }

  public void in(Store store, StoredObject object) throws IOException {
    byte[] bytes = Contents.read(store, object.key(), 0, Math.toIntExact(object.length()));
    int at = position.applyAsInt(bytes.length);
    bytes[at] = flip(bytes[at]);
    store.put(object.key(), Contents.of(bytes));
  }

  private byte flip(byte value) {
    return (byte) (value ^ (1 << bit));
  }
}
