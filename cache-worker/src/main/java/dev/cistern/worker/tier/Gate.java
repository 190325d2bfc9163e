package dev.cistern.worker.tier;

import dev.cistern.core.memory.BufferPool;
import dev.cistern.core.model.CisternException;
import dev.cistern.core.transport.Admission;
import dev.cistern.core.wire.ErrorCode;
import dev.cistern.worker.runtime.Context;
import io.netty.buffer.ByteBuf;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.concurrent.CompletableFuture;

/** Lets pushes in while there is memory, and otherwise makes them wait their turn, for a while. */
@SuppressWarnings("NonAtomicVolatileUpdate") // Only the owner writes.
public final class Gate implements Admission {
  private static final Duration PATIENCE = Duration.ofSeconds(10);

  private final Context context;
  private final ArrayDeque<Waiter> waiters = new ArrayDeque<>();
  private volatile long wanted;

  private record Waiter(int length, long since, CompletableFuture<ByteBuf> room) {}

  public Gate(Context context) {
    this.context = context;
  }

  @Override
  public CompletableFuture<ByteBuf> admit(int length) {
    if (length > context.limits().batch()) {
      return CompletableFuture.failedFuture(
          new CisternException(
              ErrorCode.INVALID,
              "A record of about %d MiB needs a worker.memory of twice that, and it is %d MiB"
                  .formatted(length >> 20, context.limits().memory() >> 20)));
    }
    Waiter waiter = new Waiter(length, context.now(), new CompletableFuture<>());
    context
        .owner()
        .execute(
            () -> {
              waiters.add(waiter);
              wanted += BufferPool.footprint(length);
            });
    return waiter.room();
  }

  /** The bytes that are waiting. Any thread may ask. */
  public long wanted() {
    return wanted;
  }

  public void admitWaiters() {
    while (!waiters.isEmpty() && fits(waiters.element().length())) {
      Waiter waiter = next();
      try {
        waiter.room().complete(context.pool().allocate(waiter.length()));
      } catch (OutOfMemoryError e) {
        refuse(waiter);
      }
    }
  }

  public void tick() {
    while (!waiters.isEmpty() && context.hasPassed(PATIENCE, waiters.element().since())) {
      refuse(next());
    }
  }

  void refuseAll() {
    while (!waiters.isEmpty()) {
      refuse(next());
    }
  }

  private boolean fits(int length) {
    return context.pool().used() + BufferPool.footprint(length) <= context.limits().admitted();
  }

  private Waiter next() {
    Waiter waiter = waiters.remove();
    wanted -= BufferPool.footprint(waiter.length());
    return waiter;
  }

  private static void refuse(Waiter waiter) {
    String text = "The worker's memory is full of data that it can neither write out nor offload";
    waiter.room().completeExceptionally(new CisternException(ErrorCode.HARD_SPLIT, text));
  }
}
