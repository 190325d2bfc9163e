package dev.cistern.simulation;

import dev.cistern.client.link.LifecycleClient;
import dev.cistern.client.read.LostOutputException;
import dev.cistern.client.read.ReadSpec;
import dev.cistern.client.read.Readers;
import dev.cistern.client.write.Attempt;
import dev.cistern.client.write.AttemptSpec;
import dev.cistern.core.model.CisternException;
import dev.cistern.core.model.Ranges;
import dev.cistern.core.wire.ErrorCode;
import dev.cistern.core.wire.Range;
import dev.cistern.testkit.fakes.World;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongPredicate;

/** A small engine: runs producers, some twice, names winners, and reruns what is reported lost. */
final class Job {
  static final int SHUFFLE = 7;
  private static final long NONE = -1;

  private final World world;
  private final Script script;
  private final Audit audit;
  private final long[] winners;
  private final List<LifecycleClient> executors = new ArrayList<>();
  private final List<Readers> readers = new ArrayList<>();
  private final List<Runnable> waitingReads = new ArrayList<>();
  // Past 2^31, as in a long-lived application.
  private long nextAttempt = 1L << 33;
  private int runningAttempts;
  private int unfinishedReads;
  private int lostAttempts;
  private boolean cancelled;

  Job(World world, Script script, Audit audit) {
    this.audit = audit;
    this.world = world;
    this.script = script;
    this.winners = new long[script.producers()];
    Arrays.fill(winners, NONE);
  }

  void addExecutor(LifecycleClient executor) {
    executors.add(executor);
    readers.add(new Readers(executor.links(), executor, false));
  }

  void startProducers() {
    for (int producer = 0; producer < winners.length; producer++) {
      produce(producer);
      if (world.chance(0.25)) {
        produce(producer);
      }
    }
  }

  /** Each partition in one or two slices of producers, and one read of a random range. */
  void startConsumers() {
    for (int partition = 0; partition < script.partitions(); partition++) {
      int split = world.between(0, winners.length);
      consume(Ranges.of(partition, partition + 1), Ranges.of(0, split));
      consume(Ranges.of(partition, partition + 1), Ranges.of(split, winners.length));
    }
    consume(within(script.partitions()), within(winners.length));
  }

  void onLoss(int shuffle, LongPredicate isReadable) {
    for (int producer = 0; producer < winners.length && !cancelled; producer++) {
      if (shuffle == SHUFFLE && winners[producer] != NONE && !isReadable.test(winners[producer])) {
        lost(winners[producer]);
        winners[producer] = NONE;
        produce(producer);
      }
    }
  }

  /** Starts no more tasks. Running ones go on and may fail, but must still read nothing wrong. */
  void cancel() {
    cancelled = true;
    unfinishedReads -= waitingReads.size();
    waitingReads.clear();
  }

  private boolean hasAllWinners() {
    return Arrays.stream(winners).noneMatch(winner -> winner == NONE);
  }

  boolean isIdle() {
    return runningAttempts == 0 && unfinishedReads == 0;
  }

  int lostAttempts() {
    return lostAttempts;
  }

  private void lost(long attempt) {
    lostAttempts++;
    audit.lost(attempt);
  }

  private void fail(CisternException failure) {
    if (!cancelled || failure.code() == ErrorCode.INTERNAL) {
      world.fail("A task failed", failure);
    }
  }

  private Range within(int size) {
    int start = world.between(0, size - 1);
    return Ranges.of(start, world.between(start + 1, size));
  }

  private void produce(int producer) {
    AttemptSpec spec =
        new AttemptSpec(SHUFFLE, winners.length, script.partitions(), producer, nextAttempt++);
    LifecycleClient executor = world.oneOf(executors);
    runningAttempts++;
    world
        .after(world.upTo(400))
        .thenCompose(
            due -> new Producer(world, script, new Attempt(executor.links(), executor, spec)).run())
        .whenComplete((ended, error) -> produced(spec, error));
  }

  private void produced(AttemptSpec spec, Throwable error) {
    runningAttempts--;
    int producer = spec.producer();
    if (error != null) {
      CisternException failure = CisternException.of(error);
      audit.givenUp(spec.attempt());
      if (failure.code() == ErrorCode.ATTEMPT_LOST) {
        lost(spec.attempt());
      } else if (!(failure.getCause() instanceof Producer.TaskKilled)) {
        fail(failure);
      }
      if (winners[producer] == NONE && !cancelled) {
        produce(producer);
      }
    } else if (winners[producer] == NONE || world.chance(0.5)) {
      // As in Spark, a straggler may replace a winner that readers have already begun with.
      winners[producer] = spec.attempt();
      List<Runnable> reads = List.copyOf(waitingReads);
      waitingReads.clear();
      reads.forEach(Runnable::run);
    }
  }

  private void consume(Range partitions, Range producers) {
    unfinishedReads++;
    world.schedule(world.upTo(500), () -> read(partitions, producers));
  }

  private void read(Range partitions, Range producers) {
    if (cancelled) {
      unfinishedReads--;
      return;
    }
    if (!hasAllWinners()) {
      waitingReads.add(() -> read(partitions, producers));
      return;
    }
    ReadSpec spec = new ReadSpec(SHUFFLE, partitions, producers, winners.clone());
    new Consumer(world, script, world.oneOf(readers), spec)
        .run()
        .whenComplete(
            (done, error) -> {
              unfinishedReads--;
              if (error instanceof LostOutputException loss) {
                if (!cancelled) {
                  audit.lost(loss.attempt());
                }
                consume(partitions, producers);
              } else if (error != null) {
                fail(CisternException.of(error));
              }
            });
  }
}
