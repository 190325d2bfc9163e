package dev.cistern.core.format;

import dev.cistern.core.model.CisternException;
import dev.cistern.core.wire.ErrorCode;
import dev.cistern.core.wire.ShuffleKey;
import io.netty.buffer.ByteBuf;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.zip.CRC32C;

/** The layout of a block. Each method takes a little-endian buffer and the block's offset in it. */
public final class Blocks {
  public static final int VERSION = 1;
  public static final int HEADER_BYTES = 28;
  public static final int MAX_PAYLOAD_BYTES = 1000 << 20;

  private static final int LENGTH = 4;
  private static final int PARTITION = 8;
  private static final int PRODUCER = 12;
  private static final int ATTEMPT = 16;
  private static final int ORDINAL = 24;

  private Blocks() {}

  /** The readable bytes of a buffer, in the byte order of all formats. */
  public static ByteBuffer view(ByteBuf buffer) {
    return buffer.nioBuffer().slice().order(ByteOrder.LITTLE_ENDIAN);
  }

  /** Mixed into every checksum, so that a block of another shuffle or version never passes. */
  public static int salt(ShuffleKey shuffle) {
    ByteBuffer identity = ByteBuffer.allocate(28).order(ByteOrder.LITTLE_ENDIAN);
    identity.putInt(VERSION);
    identity.putLong(shuffle.getApplication().getHigh()).putLong(shuffle.getApplication().getLow());
    identity.putInt(shuffle.getShuffle()).putInt(shuffle.getIncarnation());
    return crc(identity, 0, identity.capacity());
  }

  /** The CRC32C of some bytes, leaving the buffer's position alone. */
  public static int crc(ByteBuffer buffer, int offset, int length) {
    CRC32C crc = new CRC32C();
    crc.update(buffer.slice(offset, length));
    return (int) crc.getValue();
  }

  /** Fills in the header of a block whose payload is in place after it. */
  static void writeHeader(
      ByteBuffer buffer, int at, int payloadLength, Origin origin, int partition, int ordinal) {
    buffer.putInt(at + LENGTH, payloadLength).putInt(at + PARTITION, partition);
    buffer.putInt(at + PRODUCER, origin.producer()).putLong(at + ATTEMPT, origin.attempt());
    buffer.putInt(at + ORDINAL, ordinal);
    buffer.putInt(at, checksum(buffer, at, origin.salt()));
  }

  /** Header and payload together. */
  public static int size(ByteBuffer buffer, int at) {
    return HEADER_BYTES + buffer.getInt(at + LENGTH);
  }

  /** Like {@link #size}, for bytes not yet trusted: the block must end by {@code end}. */
  public static int checkedSize(ByteBuffer buffer, int at, int end) {
    int room = end - at - HEADER_BYTES;
    if (room < 0 || Integer.compareUnsigned(buffer.getInt(at + LENGTH), room) > 0) {
      throw new CisternException(ErrorCode.CORRUPT, "A block runs past the end of its bytes");
    }
    return size(buffer, at);
  }

  /** Checks the block's length and checksum, and returns its size. */
  public static int verify(ByteBuffer buffer, int at, int end, int salt) {
    int size = checkedSize(buffer, at, end);
    if (buffer.getInt(at) != checksum(buffer, at, salt)) {
      throw new CisternException(ErrorCode.CORRUPT, "A block fails its checksum");
    }
    return size;
  }

  /**
   * The block's share of a digest, which is the sum of such shares. It takes in the producer, so
   * that blocks can be filtered by producer without reading their payloads.
   */
  public static int digest(ByteBuffer buffer, int at) {
    return buffer.getInt(at) + producer(buffer, at) * 0x9E3779B1;
  }

  public static int partition(ByteBuffer buffer, int at) {
    return buffer.getInt(at + PARTITION);
  }

  public static int producer(ByteBuffer buffer, int at) {
    return buffer.getInt(at + PRODUCER);
  }

  public static long attempt(ByteBuffer buffer, int at) {
    return buffer.getLong(at + ATTEMPT);
  }

  /** How many blocks the same attempt wrote to the same partition before this one. */
  public static int ordinal(ByteBuffer buffer, int at) {
    return buffer.getInt(at + ORDINAL);
  }

  private static int checksum(ByteBuffer buffer, int at, int salt) {
    return crc(buffer, at + LENGTH, size(buffer, at) - LENGTH) ^ salt;
  }
}
