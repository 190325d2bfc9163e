package dev.cistern.client.read;

import com.github.benmanes.caffeine.cache.AsyncCache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.cistern.client.link.LifecycleClient;
import dev.cistern.core.rpc.LifecycleRpcs;
import dev.cistern.core.wire.ReadPlan;
import dev.cistern.core.wire.ShuffleName;
import dev.cistern.core.wire.UnreadableReport;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;

/**
 * Gets plans that hold every winner of a read, or fails with {@link LostOutputException}. An old
 * plan is as good as a new one if it holds them, so plans are never invalidated.
 */
final class Plans {
  private static final int MAX_PLANS = 128;

  private final LifecycleClient manager;
  private final AsyncCache<Integer, Plan> cache =
      Caffeine.newBuilder().maximumSize(MAX_PLANS).executor(Runnable::run).buildAsync();

  Plans(LifecycleClient manager) {
    this.manager = manager;
  }

  CompletableFuture<Plan> get(ReadSpec read) {
    return cache
        .get(read.shuffle(), (shuffle, executor) -> fetch(read).thenApply(Plan::new))
        .thenCompose(
            plan ->
                plan.uncovered(read).isEmpty()
                    ? CompletableFuture.completedFuture(plan)
                    : fetch(read).thenCompose(fresh -> adopt(read, fresh)));
  }

  /** The plan after the lifecycle manager has examined a slot that could not be read. */
  CompletableFuture<Plan> afterExamining(ReadSpec read, UnreadableReport report) {
    return manager.call(LifecycleRpcs.UNREADABLE, report).thenCompose(fresh -> adopt(read, fresh));
  }

  ShuffleName nameOf(ReadSpec read) {
    return ShuffleName.newBuilder()
        .setApplication(manager.links().application())
        .setShuffle(read.shuffle())
        .build();
  }

  private CompletableFuture<ReadPlan> fetch(ReadSpec read) {
    return manager.call(LifecycleRpcs.PLAN, nameOf(read));
  }

  private CompletableFuture<Plan> adopt(ReadSpec read, ReadPlan fresh) {
    Plan plan = new Plan(fresh);
    cache.put(read.shuffle(), CompletableFuture.completedFuture(plan));
    OptionalInt lost = plan.uncovered(read);
    if (lost.isEmpty()) {
      return CompletableFuture.completedFuture(plan);
    }
    return manager
        .call(LifecycleRpcs.LOST, nameOf(read))
        .handle(
            (told, error) -> {
              throw new LostOutputException(read, lost.getAsInt(), error == null);
            });
  }
}
