package dev.cistern.core.memory;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.UnpooledByteBufAllocator;
import io.netty.buffer.UnpooledDirectByteBuf;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Direct buffers that are counted exactly and kept for reuse.
 *
 * <p>A shuffle frees memory in bursts of many megabytes. Netty's allocators hand such bursts back
 * to the system, and faulting the pages in again costs more than copying the data. Thread-safe.
 */
public final class BufferPool implements AutoCloseable {
  private static final int SMALLEST = 1024;
  private static final UnpooledByteBufAllocator SYSTEM = new UnpooledByteBufAllocator(true, true);

  private final Runnable onRelease;
  private final Map<Integer, ArrayDeque<ByteBuf>> idleBySize = new HashMap<>();
  private long capacity;
  private long used;
  private long idle;

  public BufferPool(long capacity) {
    this(capacity, () -> {});
  }

  /**
   * Makes an empty pool.
   *
   * @param capacity idle buffers are freed while lent and idle ones together exceed this
   * @param onRelease runs on the releasing thread, under no lock of the pool's
   */
  public BufferPool(long capacity, Runnable onRelease) {
    this.capacity = capacity;
    this.onRelease = onRelease;
  }

  /** What a buffer of this length counts as: up to a quarter more. */
  public static int footprint(int length) {
    int step = Math.max(SMALLEST, Integer.highestOneBit(length) >> 2);
    return Math.max(SMALLEST, Math.addExact(length, step - 1) & -step);
  }

  /** An empty buffer of exactly this capacity, even if the pool is full. Its bytes are stale. */
  public ByteBuf allocate(int length) {
    int size = footprint(length);
    ByteBuf memory = take(size);
    if (memory == null) {
      try {
        memory = SYSTEM.directBuffer(size, size);
      } catch (OutOfMemoryError e) {
        forget(size);
        throw e;
      }
    }
    return new Lent(memory, length).clear();
  }

  /** The footprint of all buffers that are lent out. */
  public synchronized long used() {
    return used;
  }

  /** Frees idle buffers now, and lent ones as they come back. */
  @Override
  public synchronized void close() {
    capacity = 0;
    trim();
  }

  private synchronized @Nullable ByteBuf take(int size) {
    used += size;
    ByteBuf memory = idleOfSize(size).pollLast();
    if (memory != null) {
      idle -= size;
    }
    trim();
    return memory;
  }

  private synchronized void forget(int size) {
    used -= size;
  }

  private synchronized void giveBack(ByteBuf memory) {
    used -= memory.capacity();
    idle += memory.capacity();
    idleOfSize(memory.capacity()).addLast(memory);
    trim();
  }

  private ArrayDeque<ByteBuf> idleOfSize(int size) {
    return idleBySize.computeIfAbsent(size, unused -> new ArrayDeque<>());
  }

  private void trim() {
    while (idle > 0 && used + idle > capacity) {
      ByteBuf memory =
          idleBySize.entrySet().stream()
              .max(Comparator.comparingLong(size -> (long) size.getKey() * size.getValue().size()))
              .orElseThrow()
              .getValue()
              .removeFirst();
      idle -= memory.capacity();
      memory.release();
    }
  }

  private final class Lent extends UnpooledDirectByteBuf {
    private final ByteBuf memory;

    Lent(ByteBuf memory, int length) {
      super(SYSTEM, memory.nioBuffer(0, length), length);
      this.memory = memory;
    }

    @Override
    protected void deallocate() {
      super.deallocate();
      giveBack(memory);
      onRelease.run();
    }
  }
}
