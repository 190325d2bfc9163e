package dev.cistern.client.write;

import dev.cistern.client.codec.BlockEncoder;
import dev.cistern.client.codec.ByteSink;
import java.util.Arrays;

/** Records of all partitions in one array, in the order of their arrival. */
final class RecordArena {
  /** What each record takes beside its bytes. */
  static final int INDEX_BYTES = 16;

  // Small enough that a block and its rows stay in a core's cache while it is encoded.
  private static final int BLOCK_BYTES = 128 << 10;

  /** Takes the blocks of an arena, in order of partition. */
  interface BlockSink {
    /**
     * Takes one block, whose payload is only lent.
     *
     * @param bytesLeft how many bytes of records are in this block and those after it
     */
    void accept(int partition, ByteSink payload, int bytesLeft);
  }

  private final ByteSink payload = new ByteSink();
  private byte[] bytes = new byte[0];
  private int[] starts = new int[1];
  private int[] partitions = new int[0];
  private int[] sortedStarts = new int[0];
  private int[] sortedLengths = new int[0];
  private int[] partitionEnds = new int[0];
  private int byteLimit;
  private int recordLimit;
  private int size;
  private int count;

  /** Empties the arena and sets its limits. */
  void reset(int newByteLimit, int newRecordLimit) {
    if (bytes.length < newByteLimit) {
      bytes = new byte[newByteLimit];
    }
    if (partitions.length < newRecordLimit) {
      starts = new int[newRecordLimit + 1];
      partitions = new int[newRecordLimit];
      sortedStarts = new int[newRecordLimit];
      sortedLengths = new int[newRecordLimit];
    }
    byteLimit = newByteLimit;
    recordLimit = newRecordLimit;
    size = 0;
    count = 0;
  }

  byte[] bytes() {
    return bytes;
  }

  boolean isEmpty() {
    return count == 0;
  }

  boolean hasRoomFor(int length) {
    return length <= byteLimit - size && count < recordLimit;
  }

  /** Returns where the record goes. There must be room for it. */
  int add(int partition, int length) {
    int start = size;
    starts[count] = start;
    partitions[count++] = partition;
    size = start + length;
    return start;
  }

  /** Encodes all records into blocks, and empties the arena. */
  void drain(int partitionCount, BlockEncoder encoder, BlockSink sink) {
    sortByPartition(partitionCount);
    int bytesLeft = size;
    int from = 0;
    for (int partition = 0; from < count; partition++) {
      int end = partitionEnds[partition];
      while (from < end) {
        int to = from;
        int blockBytes = 0;
        do {
          blockBytes += sortedLengths[to++];
        } while (to < end && blockBytes < BLOCK_BYTES);
        payload.size(0);
        encoder.encode(bytes, sortedStarts, sortedLengths, from, to, payload);
        sink.accept(partition, payload, bytesLeft);
        bytesLeft -= blockBytes;
        from = to;
      }
    }
    size = 0;
    count = 0;
  }

  /** A counting sort, which keeps each partition's records in order. */
  private void sortByPartition(int partitionCount) {
    if (partitionEnds.length < partitionCount) {
      partitionEnds = new int[partitionCount];
    }
    int[] next = partitionEnds;
    Arrays.fill(next, 0, partitionCount, 0);
    for (int i = 0; i < count; i++) {
      next[partitions[i]]++;
    }
    int total = 0;
    for (int partition = 0; partition < partitionCount; partition++) {
      int records = next[partition];
      next[partition] = total;
      total += records;
    }
    if (total != count) {
      throw new IllegalArgumentException("A record's partition is not below " + partitionCount);
    }
    starts[count] = size;
    for (int i = 0; i < count; i++) {
      int place = next[partitions[i]]++;
      sortedStarts[place] = starts[i];
      sortedLengths[place] = starts[i + 1] - starts[i];
    }
  }
}
