package dev.cistern.worker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.google.protobuf.MessageLite;
import dev.cistern.core.format.BatchBuilder;
import dev.cistern.core.format.Blocks;
import dev.cistern.core.format.Origin;
import dev.cistern.core.memory.BufferPool;
import dev.cistern.core.model.CisternException;
import dev.cistern.core.model.Ranges;
import dev.cistern.core.rpc.Network;
import dev.cistern.core.rpc.Reply;
import dev.cistern.core.rpc.Rpc;
import dev.cistern.core.rpc.WorkerRpcs;
import dev.cistern.core.wire.Address;
import dev.cistern.core.wire.Empty;
import dev.cistern.core.wire.ErrorCode;
import dev.cistern.core.wire.Interval;
import dev.cistern.core.wire.Page;
import dev.cistern.core.wire.ProbeRequest;
import dev.cistern.core.wire.PushRequest;
import dev.cistern.core.wire.PushResponse;
import dev.cistern.core.wire.Range;
import dev.cistern.core.wire.ReadCursor;
import dev.cistern.core.wire.ReadRequest;
import dev.cistern.core.wire.ReserveRequest;
import dev.cistern.core.wire.SlotId;
import dev.cistern.core.wire.WorkerReport;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Pushes numbered batches to one slot of one worker, and reads the numbers back. */
record SlotClient(
    Network network,
    BufferPool pool,
    Consumer<CompletableFuture<?>> waiter,
    Address to,
    SlotId id) {
  private static final Range PARTITIONS = Ranges.of(0, 16);
  private static final long FIRST_ATTEMPT = 1L << 33;

  SlotClient reserve() {
    return reserve(ReserveRequest.newBuilder());
  }

  SlotClient reserve(ReserveRequest.Builder request) {
    call(WorkerRpcs.RESERVE, request.setSlot(id).setPartitions(PARTITIONS).build());
    return this;
  }

  /** Each number is an attempt of its own, so several may be in flight. */
  ByteBuf batch(int number, int bytes) {
    return batch(number, 1, bytes);
  }

  ByteBuf batch(int number, int partitions, int bytes) {
    Origin origin = new Origin(Blocks.salt(id.getShuffle()), 0, FIRST_ATTEMPT + number);
    BatchBuilder builder =
        new BatchBuilder(pool.allocate(partitions * BatchBuilder.sizeFor(bytes)), origin);
    for (int partition = 0; partition < partitions; partition++) {
      builder.add(partition, 0, payload(number, bytes), bytes);
    }
    return builder.build(0).bytes();
  }

  CompletableFuture<PushResponse> send(ByteBuf batch) {
    return network.call(to, WorkerRpcs.PUSH, PushRequest.newBuilder().setSlot(id).build(), batch);
  }

  PushResponse push(int number, int bytes) {
    return await(send(batch(number, bytes)));
  }

  /** Both ends included. */
  void pushAll(int first, int last, int bytes) {
    for (int number = first; number <= last; number++) {
      assertThat(push(number, bytes).getPosition()).isEqualTo(number);
    }
  }

  /** The numbers of the blocks up to a position, each checked against what was pushed. */
  List<Integer> read(long high, boolean verify) {
    return read(0, high, verify);
  }

  List<Integer> read(int partition, long high, boolean verify) {
    List<Integer> numbers = new ArrayList<>();
    ReadRequest.Builder request =
        ReadRequest.newBuilder()
            .setSlot(id)
            .setPartitions(Ranges.of(partition, partition + 1))
            .setProducers(Ranges.ALL)
            .setHigh(high)
            .setPageBytes(256 << 10)
            .setVerify(verify);
    ReadCursor.Builder cursor = request.getCursorBuilder().setPosition(1);
    while (cursor.getPosition() <= high) {
      Reply<Page> page =
          await(network.send(to, WorkerRpcs.READ, request.build(), Unpooled.EMPTY_BUFFER));
      try {
        addNumbers(Blocks.view(page.body()), numbers);
      } finally {
        page.body().release();
      }
      Interval last = page.message().getSegments(page.message().getSegmentsCount() - 1);
      int entry = page.message().getNextEntry();
      cursor.setSegment(last).setEntry(entry).setPosition(last.getLast() + (entry == 0 ? 1 : 0));
    }
    return numbers;
  }

  void assertHolds(int last) {
    assertThat(read(last, false)).isEqualTo(IntStream.rangeClosed(1, last).boxed().toList());
  }

  long probe(long high, boolean takeOver) {
    ProbeRequest.Builder request = ProbeRequest.newBuilder().setSlot(id).setHigh(high);
    return call(WorkerRpcs.PROBE, request.setTakeOver(takeOver).build()).getIntact();
  }

  void commit() {
    call(WorkerRpcs.COMMIT, id.getShuffle());
  }

  /** Returns whether the worker vouches that the store is clean. */
  boolean release() {
    return call(WorkerRpcs.RELEASE, id.getShuffle()).getStoreClean();
  }

  WorkerReport report() {
    return call(WorkerRpcs.DESCRIBE, Empty.getDefaultInstance());
  }

  <T> T await(CompletableFuture<T> call) {
    waiter.accept(call);
    return call.join();
  }

  static void assertFails(ErrorCode code, Runnable call) {
    Throwable thrown = catchThrowable(call::run);
    assertThat(thrown).as("a failure with the code %s", code).isNotNull();
    assertThat(CisternException.of(thrown).code()).as(thrown.toString()).isEqualTo(code);
  }

  private <Q extends MessageLite, R extends MessageLite> R call(Rpc<Q, R> rpc, Q request) {
    return await(network.call(to, rpc, request));
  }

  private void addNumbers(ByteBuffer page, List<Integer> numbers) {
    for (int at = 0; at < page.limit(); at += Blocks.size(page, at)) {
      int size = Blocks.verify(page, at, page.limit(), Blocks.salt(id.getShuffle()));
      int number = (int) (Blocks.attempt(page, at) - FIRST_ATTEMPT);
      int bytes = size - Blocks.HEADER_BYTES;
      ByteBuffer pushed = ByteBuffer.wrap(payload(number, bytes));
      assertThat(page.slice(at + Blocks.HEADER_BYTES, bytes).mismatch(pushed)).isNegative();
      numbers.add(number);
    }
  }

  private static byte[] payload(int number, int bytes) {
    byte[] payload = new byte[bytes];
    new SplittableRandom(number).nextBytes(payload);
    return payload;
  }
}
