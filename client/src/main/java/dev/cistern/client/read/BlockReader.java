package dev.cistern.client.read;

import dev.cistern.client.TaskHost;
import dev.cistern.core.format.Blocks;
import dev.cistern.core.wire.Chain;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Gives one consumer each block of the winners once, in order for each attempt and partition. It
 * reports the end only when it has proved that nothing is missing. For one thread.
 */
public final class BlockReader implements AutoCloseable {
  private static final int PAGE_BYTES = 2 << 20;
  private static final int LEAST_PAGE_BYTES = 128 << 10;
  private static final int MAX_CHAINS_AT_ONCE = 8;

  /** What {@link #poll} found. */
  public enum Step {
    BLOCK,
    WAIT,
    END
  }

  private final Readers readers;
  private final ReadSpec spec;
  private final TaskHost host;
  private final CompletableFuture<Plan> plan;
  private final Ordinals ordinals = new Ordinals();
  private @Nullable Prefetcher prefetcher;
  private ByteBuf page = Unpooled.EMPTY_BUFFER;
  private ByteBuffer view = ByteBuffer.allocate(0);
  private int at;
  private byte[] payload = new byte[0];
  private byte[] previous = new byte[0];
  private int length;
  private int blockProducer;
  private int blockPartition;
  private long charged;
  private long bytesRead;
  private long blocksRead;
  private long waitNanos;
  private boolean finished;
  private boolean closed;

  BlockReader(Readers readers, ReadSpec spec, TaskHost host) {
    this.readers = readers;
    this.spec = spec;
    this.host = host;
    this.plan = readers.plans.get(spec);
  }

  /**
   * Waits for the next block, and returns false at the end.
   *
   * @throws LostOutputException if producers must run again
   */
  public boolean next() {
    Step step = poll();
    while (step == Step.WAIT) {
      long start = System.nanoTime();
      host.await(available());
      waitNanos += System.nanoTime() - start;
      step = poll();
    }
    return step == Step.BLOCK;
  }

  /** Like {@link #next}, but never waits. */
  public Step poll() {
    if (finished) {
      return Step.END;
    }
    if (closed) {
      throw new IllegalStateException("The reader was closed before its end");
    }
    if (prefetcher == null) {
      if (!plan.isDone()) {
        return Step.WAIT;
      }
      prefetcher = start(host.await(plan));
    }
    while (!nextInPage()) {
      open(Unpooled.EMPTY_BUFFER);
      if (prefetcher.isFinished()) {
        finished = true;
        readers.finished(spec, bytesRead);
        close();
        return Step.END;
      }
      ByteBuf next = prefetcher.poll();
      if (next == null) {
        return Step.WAIT;
      }
      open(next);
    }
    return Step.BLOCK;
  }

  /** After {@link Step#WAIT}: completes when it is worth polling again. */
  public CompletableFuture<?> available() {
    return prefetcher == null ? plan : prefetcher.available();
  }

  /** Holds the block's payload. It stays untouched until the block after the next one. */
  public byte[] payload() {
    return payload;
  }

  public int offset() {
    return 0;
  }

  public int length() {
    return length;
  }

  /** Who wrote the block. */
  public int producer() {
    return blockProducer;
  }

  public int partition() {
    return blockPartition;
  }

  /** The stored size of the blocks so far, as writers count it. */
  public long bytesRead() {
    return bytesRead;
  }

  public long blocksRead() {
    return blocksRead;
  }

  public long waitNanos() {
    return waitNanos;
  }

  @Override
  public void close() {
    closed = true;
    open(Unpooled.EMPTY_BUFFER);
    if (prefetcher != null) {
      prefetcher.close();
    }
    if (charged > 0) {
      host.release(charged);
      charged = 0;
    }
  }

  private Prefetcher start(Plan known) {
    List<Chain> chains = known.chains(spec);
    int width = Math.min(MAX_CHAINS_AT_ONCE, chains.size());
    // One page is being read while the others are on their way.
    charged = width == 0 ? 0 : host.acquire((width + 1L) * PAGE_BYTES);
    int pageBytes = (int) Math.max(LEAST_PAGE_BYTES, charged / (width + 1));
    return new Prefetcher(
        chains, width, slot -> new SlotReader(readers, spec, known, slot, pageBytes));
  }

  private void open(ByteBuf next) {
    page.release();
    page = next;
    view = Blocks.view(next);
    at = 0;
  }

  private boolean nextInPage() {
    while (at < view.limit()) {
      int block = at;
      int size = Blocks.size(view, block);
      at += size;
      int producer = Blocks.producer(view, block);
      if (Blocks.attempt(view, block) == spec.winners()[producer]
          && ordinals.isNext(
              Blocks.partition(view, block), producer, Blocks.ordinal(view, block))) {
        blockProducer = producer;
        blockPartition = Blocks.partition(view, block);
        copyPayload(block, size);
        return true;
      }
    }
    return false;
  }

  private void copyPayload(int block, int size) {
    length = size - Blocks.HEADER_BYTES;
    byte[] spare = previous;
    previous = payload;
    payload = spare.length >= length ? spare : new byte[length + Math.min(length / 4, PAGE_BYTES)];
    view.get(block + Blocks.HEADER_BYTES, payload, 0, length);
    bytesRead += size;
    blocksRead++;
  }
}
