package dev.cistern.client.write;

import dev.cistern.client.TaskHost;
import dev.cistern.client.codec.BlockEncoder;
import dev.cistern.core.model.CisternException;
import dev.cistern.core.wire.ErrorCode;
import java.util.concurrent.Future;

/**
 * Collects one attempt's records in an arena, and has each full arena sent while the task computes
 * on. For one thread. After any exception, only {@link #close} may be called.
 */
public final class AttemptWriter implements AutoCloseable {
  public static final int MAX_RECORD_BYTES = 512 << 20;

  // A small arena stays in the processor's cache; many partitions need a larger one to fill blocks.
  private static final int ARENA_BYTES_PER_PARTITION = 8 << 10;
  private static final int SMALL_ARENA_BYTES = 4 << 20;
  private static final int LARGE_ARENA_BYTES = 32 << 20;
  // What the writer uses even if the engine grants nothing, so that it cannot deadlock.
  private static final int LEAST_ARENA_BYTES = 128 << 10;
  private static final int ARENA_BYTES_PER_RECORD = 32;
  private static final int DIRECT_QUEUE_BYTES = 64 << 20;
  private static final RecordArena NO_ARENA = new RecordArena();

  private final Writers writers;
  private final Attempt attempt;
  private final BlockEncoder encoder;
  private final TaskHost host;
  private RecordArena arena = NO_ARENA;
  private boolean oversized;
  private long charged;
  private long queueBytes;
  private long waitNanos;
  private boolean busy;

  AttemptWriter(Writers writers, Attempt attempt, BlockEncoder encoder, TaskHost host) {
    this.writers = writers;
    this.attempt = attempt;
    this.encoder = encoder;
    this.host = host;
  }

  /**
   * Makes room for a record, which the caller copies into {@link #arena} at the offset returned.
   */
  public int reserve(int partition, int length) {
    if (!arena.hasRoomFor(length)) {
      makeRoom(length);
    }
    return arena.add(partition, length);
  }

  /** Valid until the next call to any other method. */
  public byte[] arena() {
    return arena.bytes();
  }

  /** Sends all that is buffered and gives the memory back. Returns how much that was. */
  public long spill() {
    if (busy || charged == 0) {
      return 0;
    }
    busy = true;
    flush(0);
    busy = false;
    return releaseMemory();
  }

  /** Ends the attempt once every batch is acknowledged. Returns the bytes of each partition. */
  public long[] finish() {
    busy = true;
    flush(0);
    releaseMemory();
    await(attempt.end());
    return attempt.partitionBytes();
  }

  /** How long the task has waited for the service. */
  public long waitNanos() {
    return waitNanos;
  }

  /** Aborts the attempt unless it has finished. */
  @Override
  public void close() {
    busy = true;
    attempt.close();
    releaseMemory();
  }

  private void makeRoom(int length) {
    if (length > MAX_RECORD_BYTES) {
      throw new CisternException(
          ErrorCode.INVALID,
          "A record of " + length + " bytes is over the limit of " + MAX_RECORD_BYTES);
    }
    busy = true;
    flush(queueBytes);
    if (oversized || !arena.hasRoomFor(length)) {
      releaseMemory();
      acquireMemory(length);
    }
    busy = false;
  }

  private void acquireMemory(int recordLength) {
    long spread = (long) attempt.spec().partitions() * ARENA_BYTES_PER_PARTITION;
    long arenaBytes = Math.max(SMALL_ARENA_BYTES, Math.min(LARGE_ARENA_BYTES, spread));
    oversized = recordLength > arenaBytes;
    long indexBytes = arenaBytes / ARENA_BYTES_PER_RECORD * RecordArena.INDEX_BYTES;
    long queue = writers.isDirect() ? DIRECT_QUEUE_BYTES : arenaBytes;
    long wanted = oversized ? 3L * recordLength : arenaBytes + indexBytes + queue;
    charged = host.acquire(wanted);
    double share = (double) charged / wanted;
    queueBytes = oversized ? 0 : (long) (queue * share);
    if (oversized) {
      arena = new RecordArena();
      arena.reset(recordLength, 1);
    } else {
      int limit = (int) Math.max(Math.max(LEAST_ARENA_BYTES, recordLength), arenaBytes * share);
      arena = writers.takeArena();
      arena.reset(limit, limit / ARENA_BYTES_PER_RECORD);
    }
  }

  @SuppressWarnings("ReferenceEquality")
  private long releaseMemory() {
    if (arena != NO_ARENA && !oversized) {
      writers.giveBack(arena);
    }
    arena = NO_ARENA;
    long freed = charged;
    charged = 0;
    if (freed > 0) {
      host.release(freed);
    }
    return freed;
  }

  /** Turns the arena into batches, and waits until no more than so many bytes are unsent. */
  private void flush(long mayStayQueued) {
    await(attempt.begun());
    if (!arena.isEmpty()) {
      host.checkCancelled();
      arena.drain(
          attempt.spec().partitions(),
          encoder,
          (partition, payload, bytesLeft) ->
              attempt.add(partition, payload.bytes(), payload.size(), bytesLeft));
    }
    await(attempt.flush(mayStayQueued));
  }

  private void await(Future<?> event) {
    long start = System.nanoTime();
    host.await(event);
    waitNanos += System.nanoTime() - start;
  }
}
