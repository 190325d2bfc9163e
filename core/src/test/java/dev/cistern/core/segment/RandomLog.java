package dev.cistern.core.segment;

import dev.cistern.core.format.Batch;
import dev.cistern.core.format.BatchBuilder;
import dev.cistern.core.format.Blocks;
import dev.cistern.core.format.Golden;
import dev.cistern.core.format.Origin;
import dev.cistern.core.memory.BufferPool;
import dev.cistern.core.model.CisternException;
import dev.cistern.core.model.Ids;
import dev.cistern.core.model.Ranges;
import dev.cistern.core.rpc.Answer;
import dev.cistern.core.wire.ErrorCode;
import dev.cistern.core.wire.Interval;
import dev.cistern.core.wire.Page;
import dev.cistern.core.wire.Range;
import dev.cistern.core.wire.SlotId;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;

/** A slot's log of random batches, with a plain model of what reading it must give. */
final class RandomLog {
  static final SlotId SLOT = Ids.slot(Golden.SHUFFLE, 11);
  static final int PRODUCERS = 12;

  final Range partitions;
  private final List<Batch> batches = new ArrayList<>();
  private final List<List<Block>> blocks = new ArrayList<>();

  record Block(int partition, int producer, long attempt, int ordinal, ByteBuffer payload) {}

  RandomLog(Random random, int length, int partitionCount, int maxPayload) {
    int start = random.nextInt(5);
    partitions = Ranges.of(start, start + partitionCount);
    for (int position = 1; position <= length; position++) {
      Origin origin = new Origin(Golden.SALT, random.nextInt(PRODUCERS), random.nextInt(2));
      List<Block> added = new ArrayList<>();
      for (int partition :
          random
              .ints(1 + random.nextInt(partitionCount + 1), start, partitions.getEnd())
              .sorted()
              .toArray()) {
        byte[] payload = new byte[random.nextInt(maxPayload + 1)];
        random.nextBytes(payload);
        added.add(
            new Block(
                partition,
                origin.producer(),
                origin.attempt(),
                random.nextInt(1000),
                ByteBuffer.wrap(payload)));
      }
      int size =
          added.stream().mapToInt(block -> BatchBuilder.sizeFor(block.payload().limit())).sum();
      BatchBuilder builder =
          new BatchBuilder(Unpooled.wrappedBuffer(new byte[size]).clear(), origin);
      added.forEach(
          block ->
              builder.add(
                  block.partition(),
                  block.ordinal(),
                  block.payload().array(),
                  block.payload().limit()));
      batches.add(builder.build(position));
      blocks.add(added);
    }
  }

  List<Batch> batches(Interval interval) {
    return batches.subList((int) interval.getFirst() - 1, (int) interval.getLast());
  }

  List<Block> expected(Interval interval, Range wantedPartitions, Range wantedProducers) {
    return blocks.subList((int) interval.getFirst() - 1, (int) interval.getLast()).stream()
        .flatMap(List::stream)
        .filter(block -> Ranges.contains(wantedPartitions, block.partition()))
        .filter(block -> Ranges.contains(wantedProducers, block.producer()))
        .sorted(
            Comparator.comparingInt(Block::partition)
                .thenComparingInt(Block::producer)
                .thenComparingLong(Block::attempt))
        .toList();
  }

  byte[] file(Interval interval) throws IOException {
    return fileOf(partitions, interval.getFirst(), batches(interval));
  }

  static byte[] fileOf(Range partitions, long first, List<Batch> batches) throws IOException {
    try (BufferPool pool = new BufferPool(0)) {
      MemoryBytes bytes = new MemoryBytes(pool, SegmentWriter.dataLength(batches));
      try (InputStream file =
          new Segment(SegmentWriter.write(SLOT, partitions, first, batches, bytes), bytes).open()) {
        return file.readAllBytes();
      } finally {
        bytes.release();
      }
    }
  }

  static SegmentBytes bytesOf(byte[] file) {
    return (offset, into) -> {
      if (offset + into.remaining() > file.length) {
        throw new EOFException();
      }
      into.put(file, (int) offset, into.remaining());
    };
  }

  static Segment open(Interval interval, byte[] file) throws IOException {
    return new Segment(
        SegmentIndex.read(SLOT, interval, bytesOf(file), file.length), bytesOf(file));
  }

  /** Takes a page apart with the checks of a consumer, and releases it. */
  static List<Block> blocksOf(Answer<Page> page, BufferPool pool) throws IOException {
    ByteBuf body = page.body().gather(pool);
    ByteBuffer view = ByteBuffer.wrap(ByteBufUtil.getBytes(body)).order(ByteOrder.LITTLE_ENDIAN);
    body.release();
    List<Block> found = new ArrayList<>();
    int digest = 0;
    for (int at = 0; at < view.limit(); at += Blocks.size(view, at)) {
      int size = Blocks.verify(view, at, view.limit(), Golden.SALT);
      digest += Blocks.digest(view, at);
      found.add(
          new Block(
              Blocks.partition(view, at),
              Blocks.producer(view, at),
              Blocks.attempt(view, at),
              Blocks.ordinal(view, at),
              view.slice(at + Blocks.HEADER_BYTES, size - Blocks.HEADER_BYTES)));
    }
    if (found.size() != page.message().getBlocks() || digest != page.message().getDigest()) {
      throw new CisternException(ErrorCode.CORRUPT, "The page is not what its message says");
    }
    return found;
  }
}
