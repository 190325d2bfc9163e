package dev.cistern.core.segment;

import dev.cistern.core.format.Blocks;
import dev.cistern.core.model.Ids;
import dev.cistern.core.model.Ranges;
import dev.cistern.core.wire.ApplicationId;
import dev.cistern.core.wire.Interval;
import dev.cistern.core.wire.SlotId;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.function.Consumer;

/**
 * A segment's footer: an entry for each run of blocks, then a trailer. A run holds one partition,
 * and ends once it is long enough to be worth skipping. Immutable.
 */
public final class SegmentIndex {
  public static final int VERSION = 1;

  static final int ENTRY_BYTES = 24;
  private static final int IDENTITY_BYTES = 48;
  static final int TRAILER_BYTES = IDENTITY_BYTES + 16;
  private static final int MAGIC = 0x4e545343;
  private static final int MAX_ENTRIES = 1 << 21;
  private static final int FIRST_READ_BYTES = 64 << 10;

  private final SlotId slot;
  private final Interval interval;
  private final ByteBuffer footer;
  private final long[] offsets;

  /** One partition's blocks in a segment. */
  public record Part(int partition, int firstProducer, int lastProducer, long blocks, long bytes) {}

  private SegmentIndex(SlotId slot, Interval interval, ByteBuffer footer) {
    this.slot = slot;
    this.interval = interval;
    this.footer = footer;
    this.offsets = new long[(footer.capacity() - TRAILER_BYTES) / ENTRY_BYTES + 1];
    for (int entry = 0; entry < entries(); entry++) {
      offsets[entry + 1] = offsets[entry] + Integer.toUnsignedLong(field(entry, 5));
    }
  }

  /** Closes the entries before the buffer's position with a trailer. */
  static SegmentIndex of(SlotId slot, Interval interval, ByteBuffer entries) {
    int length = entries.position();
    ByteBuffer footer = allocate(length + TRAILER_BYTES);
    footer.put(entries.flip()).put(identity(slot, interval)).putInt(length / ENTRY_BYTES);
    footer.putInt(Blocks.crc(footer, 0, footer.position())).putInt(VERSION).putInt(MAGIC);
    return new SegmentIndex(slot, interval, footer);
  }

  /**
   * Reads and checks the footer of a file that should hold this interval of this slot.
   *
   * @throws DamagedSegmentException if it is torn, damaged or another segment
   */
  public static SegmentIndex read(SlotId slot, Interval interval, SegmentBytes bytes, long length)
      throws IOException {
    try {
      ByteBuffer footer = readFooter(bytes, length);
      int end = footer.capacity();
      require(footer.getInt(end - 12) == Blocks.crc(footer, 0, end - 12), "its index is wrong");
      require(
          footer.slice(end - TRAILER_BYTES, IDENTITY_BYTES).equals(identity(slot, interval)),
          "it holds another segment");
      SegmentIndex index = new SegmentIndex(slot, interval, footer);
      require(index.fileLength() == length && index.isOrdered(), "its index does not fit it");
      return index;
    } catch (EOFException e) {
      throw new DamagedSegmentException(slot, interval, String.valueOf(e.getMessage()));
    }
  }

  /**
   * Like {@link #read}, for a file that is taken to be whichever segment its trailer names.
   *
   * @throws EOFException if it has no trailer
   */
  public static SegmentIndex identify(SegmentBytes bytes, long length) throws IOException {
    ByteBuffer footer = readFooter(bytes, length);
    footer.position(footer.capacity() - TRAILER_BYTES);
    ApplicationId application =
        ApplicationId.newBuilder().setHigh(footer.getLong()).setLow(footer.getLong()).build();
    SlotId slot =
        Ids.slot(Ids.shuffle(application, footer.getInt(), footer.getInt()), footer.getLong());
    return read(slot, Ranges.interval(footer.getLong(), footer.getLong()), bytes, length);
  }

  /** Visits the partitions that have blocks, in order. */
  public void forEachPartition(Consumer<Part> visitor) {
    for (int first = 0, end = 0; first < entries(); first = end) {
      long blocks = 0;
      while (end < entries() && partition(end) == partition(first)) {
        blocks += blocks(end++);
      }
      long bytes = offset(end) - offset(first);
      visitor.accept(
          new Part(partition(first), firstProducer(first), lastProducer(end - 1), blocks, bytes));
    }
  }

  public SlotId slot() {
    return slot;
  }

  public Interval interval() {
    return interval;
  }

  /** The blocks alone. */
  public long dataLength() {
    return offsets[entries()];
  }

  public long fileLength() {
    return dataLength() + footer.capacity();
  }

  /** The bytes that follow the blocks in a file. */
  public byte[] footer() {
    byte[] copy = new byte[footer.capacity()];
    footer.get(0, copy);
    return copy;
  }

  public int entries() {
    return offsets.length - 1;
  }

  /** Where this partition's blocks start, or would. */
  public long offsetOf(int partition) {
    return offset(firstEntryFrom(partition));
  }

  /** The first entry of this partition or a later one; {@link #entries} if there is none. */
  int firstEntryFrom(int partition) {
    int low = 0;
    int high = entries();
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (partition(middle) < partition) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /** Also defined for {@link #entries}, where it is the end of the blocks. */
  long offset(int entry) {
    return offsets[entry];
  }

  int partition(int entry) {
    return field(entry, 0);
  }

  int firstProducer(int entry) {
    return field(entry, 1);
  }

  int lastProducer(int entry) {
    return field(entry, 2);
  }

  int blocks(int entry) {
    return field(entry, 3);
  }

  int digest(int entry) {
    return field(entry, 4);
  }

  private int field(int entry, int field) {
    return footer.getInt(entry * ENTRY_BYTES + field * Integer.BYTES);
  }

  private boolean isOrdered() {
    for (int entry = 0; entry < entries(); entry++) {
      long length = offsets[entry + 1] - offsets[entry];
      if (partition(entry) < (entry == 0 ? 0 : partition(entry - 1))
          || length > Blocks.MAX_PAYLOAD_BYTES + 2L * SegmentWriter.RUN_BYTES) {
        return false;
      }
    }
    return true;
  }

  private static ByteBuffer readFooter(SegmentBytes bytes, long length) throws IOException {
    require(length >= TRAILER_BYTES, "it is too short");
    ByteBuffer tail = readTail(bytes, length, (int) Math.min(length, FIRST_READ_BYTES));
    int end = tail.capacity();
    require(tail.getInt(end - 4) == MAGIC, "it does not end like a segment");
    require(tail.getInt(end - 8) == VERSION, "it has the unknown version " + tail.getInt(end - 8));
    long entries = Integer.toUnsignedLong(tail.getInt(end - 16));
    long size = entries * ENTRY_BYTES + TRAILER_BYTES;
    require(entries <= MAX_ENTRIES && size <= length, "its index is too long");
    return size > end
        ? readTail(bytes, length, (int) size)
        : allocate((int) size).put(0, tail, end - (int) size, (int) size);
  }

  private static ByteBuffer readTail(SegmentBytes bytes, long length, int size) throws IOException {
    ByteBuffer tail = allocate(size);
    bytes.read(length - size, tail);
    return tail.clear();
  }

  private static ByteBuffer identity(SlotId slot, Interval interval) {
    return allocate(IDENTITY_BYTES)
        .putLong(slot.getShuffle().getApplication().getHigh())
        .putLong(slot.getShuffle().getApplication().getLow())
        .putInt(slot.getShuffle().getShuffle())
        .putInt(slot.getShuffle().getIncarnation())
        .putLong(slot.getNumber())
        .putLong(interval.getFirst())
        .putLong(interval.getLast())
        .flip();
  }

  static ByteBuffer allocate(int size) {
    return ByteBuffer.allocate(size).order(ByteOrder.LITTLE_ENDIAN);
  }

  private static void require(boolean holds, String finding) throws EOFException {
    if (!holds) {
      throw new EOFException(finding);
    }
  }
}
