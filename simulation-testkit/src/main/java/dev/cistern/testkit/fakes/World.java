package dev.cistern.testkit.fakes;

import dev.cistern.core.time.Scheduler;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** One clock, one queue of events and one source of chance, all decided by a seed. */
public final class World implements Scheduler {
  private final SplittableRandom random;
  private final PriorityQueue<Event> events =
      new PriorityQueue<>(Comparator.comparingLong(Event::time).thenComparingLong(Event::order));
  private final List<Runnable> checks = new ArrayList<>();
  private long steps;
  private long now;
  private long scheduled;
  private long trace;

  private record Event(long time, long order, Runnable task) {}

  public World(long seed) {
    random = new SplittableRandom(seed);
  }

  @Override
  public long nanoTime() {
    return now;
  }

  @Override
  public Timer schedule(Duration delay, Runnable task) {
    Event event = new Event(now + Math.max(0, delay.toNanos()), scheduled++, task);
    events.add(event);
    return () -> events.remove(event);
  }

  private void step() {
    Event event = events.remove();
    now = event.time();
    trace = trace * 31 + now + event.order();
    steps++;
    event.task().run();
    checks.forEach(Runnable::run);
  }

  /** Runs events until the condition holds, and fails if that takes longer than the limit. */
  public void runUntil(Duration limit, String what, BooleanSupplier condition) {
    long deadline = now + limit.toNanos();
    while (!condition.getAsBoolean()) {
      if (events.isEmpty() || events.element().time() > deadline) {
        throw new AssertionError("Waited " + limit.toSeconds() + " s in vain until " + what);
      }
      step();
    }
  }

  public void runFor(Duration time) {
    runUntil(time, "the time has passed", after(time)::isDone);
  }

  /** The outcome of a future, once events have completed it. */
  public <T> T await(CompletableFuture<T> future) {
    runUntil(Duration.ofMinutes(10), "a call completes", future::isDone);
    return future.join();
  }

  /** Fails the run after this event. Throwing would not do, since a future may swallow that. */
  public void fail(String promise, @Nullable Throwable cause) {
    AssertionError broken = new AssertionError(promise, cause);
    afterEachStep(
        () -> {
          throw broken;
        });
  }

  /** Adds a check to those that run after each event. */
  public void afterEachStep(Runnable check) {
    checks.add(check);
  }

  public long steps() {
    return steps;
  }

  /** A hash of when each event ran, which is equal for equal runs. */
  public long trace() {
    return trace;
  }

  public SplittableRandom random() {
    return random;
  }

  public boolean chance(double probability) {
    return random.nextDouble() < probability;
  }

  /** Both ends included. */
  public int between(int low, int high) {
    return random.nextInt(low, high + 1);
  }

  public <T> T oneOf(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  public void flipBit(byte[] bytes) {
    bytes[random.nextInt(bytes.length)] ^= (byte) (1 << between(0, 7));
  }

  public Duration upTo(int millis) {
    return Duration.ofNanos(random.nextLong(millis * 1_000_000L));
  }
}
