package dev.cistern.worker.tier;

import dev.cistern.core.memory.BufferPool;
import dev.cistern.core.model.CisternException;
import dev.cistern.core.rpc.Principal;
import dev.cistern.core.transport.Admission;
import dev.cistern.core.wire.ErrorCode;
import dev.cistern.worker.runtime.Context;
import dev.cistern.worker.tenancy.Rank;
import dev.cistern.worker.tenancy.Tenants;
import io.netty.buffer.ByteBuf;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Lets pushes in while there is memory, and otherwise makes them wait, for a while. Lighter writers
 * go first, and those of equal rank in turn.
 */
@SuppressWarnings("NonAtomicVolatileUpdate") // Only the owner writes.
public final class Gate implements Admission {
  private static final Duration PATIENCE = Duration.ofSeconds(10);

  private final Context context;
  private final Tenants tenants;
  private final Map<Rank, ArrayDeque<Waiter>> byRank = new EnumMap<>(Rank.class);
  private volatile long wanted;

  private record Waiter(int length, long since, CompletableFuture<ByteBuf> room) {}

  public Gate(Context context, Tenants tenants) {
    this.context = context;
    this.tenants = tenants;
  }

  /** For replicas, whose connection carries many tenants' batches. */
  @Override
  public CompletableFuture<ByteBuf> admit(int length) {
    return admit(length, () -> Rank.HEAVY);
  }

  @Override
  public Admission of(Principal caller) {
    if (!(caller instanceof Principal.Application application)) {
      return this;
    }
    Supplier<Rank> rank = () -> tenants.rank(application.id());
    return length ->
        tenants
            .refusal(application.id())
            .map(CompletableFuture::<ByteBuf>failedFuture)
            .orElseGet(() -> admit(length, rank));
  }

  /** The bytes that are waiting. Any thread may ask. */
  public long wanted() {
    return wanted;
  }

  public void admitWaiters() {
    if (wanted == 0) {
      return;
    }
    for (Map.Entry<Rank, ArrayDeque<Waiter>> ranked : byRank.entrySet()) {
      ArrayDeque<Waiter> waiters = ranked.getValue();
      long limit =
          ranked.getKey() == Rank.LIGHT_TENANT
              ? context.limits().overdrawn()
              : context.limits().admitted();
      while (!waiters.isEmpty()) {
        if (!fits(waiters.element().length(), limit)) {
          return;
        }
        Waiter waiter = next(waiters);
        try {
          waiter.room().complete(context.pool().allocate(waiter.length()));
        } catch (OutOfMemoryError e) {
          refuse(waiter);
        }
      }
    }
  }

  public void tick() {
    refuseWhile(waiter -> context.hasPassed(PATIENCE, waiter.since()));
  }

  void refuseAll() {
    refuseWhile(waiter -> true);
  }

  private CompletableFuture<ByteBuf> admit(int length, Supplier<Rank> rank) {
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
              // Ranking has a cost, and matters only if someone must wait.
              boolean congested = wanted > 0 || !fits(length, context.limits().admitted());
              byRank
                  .computeIfAbsent(
                      congested ? rank.get() : Rank.HEAVY, unused -> new ArrayDeque<>())
                  .add(waiter);
              wanted += BufferPool.footprint(length);
            });
    return waiter.room();
  }

  private void refuseWhile(Predicate<Waiter> refused) {
    for (ArrayDeque<Waiter> waiters : byRank.values()) {
      while (!waiters.isEmpty() && refused.test(waiters.element())) {
        refuse(next(waiters));
      }
    }
  }

  private boolean fits(int length, long limit) {
    return context.pool().used() + BufferPool.footprint(length) <= limit;
  }

  private Waiter next(ArrayDeque<Waiter> waiters) {
    Waiter waiter = waiters.remove();
    wanted -= BufferPool.footprint(waiter.length());
    return waiter;
  }

  private static void refuse(Waiter waiter) {
    String text = "The worker's memory is full of data that it can neither write out nor offload";
    waiter.room().completeExceptionally(new CisternException(ErrorCode.HARD_SPLIT, text));
  }
}
