package dev.cistern.core.segment;

import dev.cistern.core.format.Batch;
import dev.cistern.core.format.Blocks;
import dev.cistern.core.model.Ranges;
import dev.cistern.core.wire.Range;
import dev.cistern.core.wire.SlotId;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Comparator;
import java.util.List;

/** Regroups an interval of a slot's log by partition, producer, attempt and position. */
public final class SegmentWriter {
  static final int RUN_BYTES = 64 << 10;

  /** Takes the blocks of a segment, in order. The source is only lent. */
  public interface Sink {
    void put(ByteBuffer source, int offset, int length) throws IOException;
  }

  private ByteBuffer entries = SegmentIndex.allocate(64 * SegmentIndex.ENTRY_BYTES);
  private int partition;
  private int firstProducer;
  private int lastProducer;
  private int blocks;
  private int digest;
  private int length;

  private SegmentWriter() {}

  /** How many bytes {@link #write} will put. */
  public static long dataLength(List<Batch> batches) {
    return batches.stream().mapToLong(Batch::blockBytes).sum();
  }

  /** The most that a file can come to, given its blocks' bytes and number. */
  public static long maxFileLength(long dataLength, long blocks, Range partitions) {
    long runs = partitions.getEnd() - partitions.getStart() + dataLength / RUN_BYTES;
    return dataLength
        + Math.min(blocks, runs) * SegmentIndex.ENTRY_BYTES
        + SegmentIndex.TRAILER_BYTES;
  }

  /**
   * Puts the blocks into the sink; a file is those followed by the index's footer. The same batches
   * always give the same bytes.
   *
   * @param log the batches at positions {@code first} and on, which are only lent
   */
  public static SegmentIndex write(
      SlotId slot, Range partitions, long first, List<Batch> log, Sink sink) throws IOException {
    ByteBuffer[] batches =
        log.stream()
            .sorted(Comparator.comparingInt(Batch::producer).thenComparingLong(Batch::attempt))
            .map(batch -> Blocks.view(batch.bytes()))
            .toArray(ByteBuffer[]::new);
    SegmentWriter writer = new SegmentWriter();
    for (long place : byPartition(batches, partitions)) {
      ByteBuffer batch = batches[(int) (place >>> 32)];
      writer.index(batch, (int) place);
      sink.put(batch, (int) place, Blocks.size(batch, (int) place));
    }
    writer.endRun();
    return SegmentIndex.of(slot, Ranges.interval(first, first + log.size() - 1), writer.entries);
  }

  /** A counting sort, which gives each block as its batch (high half) and offset (low half). */
  private static long[] byPartition(ByteBuffer[] batches, Range partitions) {
    int base = partitions.getStart();
    int[] next = new int[partitions.getEnd() - base + 1];
    for (ByteBuffer batch : batches) {
      for (int at = Batch.HEADER_BYTES; at < batch.limit(); at += Blocks.size(batch, at)) {
        next[Blocks.partition(batch, at) - base + 1]++;
      }
    }
    for (int i = 1; i < next.length; i++) {
      next[i] += next[i - 1];
    }
    long[] places = new long[next[next.length - 1]];
    for (int i = 0; i < batches.length; i++) {
      ByteBuffer batch = batches[i];
      for (int at = Batch.HEADER_BYTES; at < batch.limit(); at += Blocks.size(batch, at)) {
        places[next[Blocks.partition(batch, at) - base]++] = (long) i << 32 | at;
      }
    }
    return places;
  }

  private void index(ByteBuffer batch, int at) {
    if (Blocks.partition(batch, at) != partition || length >= RUN_BYTES) {
      endRun();
    }
    lastProducer = Blocks.producer(batch, at);
    if (blocks++ == 0) {
      partition = Blocks.partition(batch, at);
      firstProducer = lastProducer;
    }
    digest += Blocks.digest(batch, at);
    length += Blocks.size(batch, at);
  }

  private void endRun() {
    if (blocks == 0) {
      return;
    }
    if (!entries.hasRemaining()) {
      entries = SegmentIndex.allocate(2 * entries.capacity()).put(entries.flip());
    }
    entries.putInt(partition).putInt(firstProducer).putInt(lastProducer);
    entries.putInt(blocks).putInt(digest).putInt(length);
    blocks = 0;
    digest = 0;
    length = 0;
  }
}
