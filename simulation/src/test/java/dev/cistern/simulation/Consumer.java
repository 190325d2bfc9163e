package dev.cistern.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cistern.client.TaskHost;
import dev.cistern.client.read.BlockReader;
import dev.cistern.client.read.ReadSpec;
import dev.cistern.client.read.Readers;
import dev.cistern.core.model.CisternException;
import dev.cistern.testkit.fakes.World;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** A reduce task, which checks each block of a real reader against the winners' scripts. */
final class Consumer implements TaskHost {
  private final World world;
  private final BlockReader reader;
  private final Map<Stream, Deque<byte[]>> due = new HashMap<>();
  private final CompletableFuture<Void> outcome = new CompletableFuture<>();
  private long charged;

  private record Stream(long attempt, int partition) {}

  Consumer(World world, Script script, Readers readers, ReadSpec read) {
    this.world = world;
    this.reader = readers.open(read, this);
    for (int producer = read.producers().getStart();
        producer < read.producers().getEnd();
        producer++) {
      for (int partition = read.partitions().getStart();
          partition < read.partitions().getEnd();
          partition++) {
        Stream stream = new Stream(read.winners()[producer], partition);
        for (int flush = 0; flush < script.flushes(); flush++) {
          byte[] payload = script.payload(stream.attempt(), partition, flush);
          if (payload.length > 0) {
            due.computeIfAbsent(stream, unused -> new ArrayDeque<>()).add(payload);
          }
        }
      }
    }
  }

  /** Fails if the reader does. A broken promise is thrown out of the world's step instead. */
  CompletableFuture<Void> run() {
    world.schedule(world.upTo(50), this::step);
    return outcome;
  }

  @Override
  public void checkCancelled() {}

  @Override
  public long acquire(long bytes) {
    long granted = world.chance(0.7) ? 0 : bytes;
    charged += granted;
    return granted;
  }

  @Override
  public void release(long bytes) {
    charged -= bytes;
  }

  private void step() {
    BlockReader.Step step;
    try {
      step = reader.poll();
    } catch (CisternException e) {
      close();
      outcome.completeExceptionally(e);
      return;
    }
    switch (step) {
      case WAIT ->
          reader.available().whenComplete((ready, e) -> world.schedule(world.upTo(1), this::step));
      case BLOCK -> {
        check(Arrays.copyOf(reader.payload(), reader.length()));
        world.schedule(world.upTo(10), this::step);
      }
      case END -> {
        assertThat(due.keySet())
            .as("streams cut short by a reader that reported its end")
            .isEmpty();
        close();
        outcome.complete(null);
      }
    }
  }

  private void check(byte[] payload) {
    ByteBuffer label = ByteBuffer.wrap(payload);
    Stream stream = new Stream(label.getLong(), label.getInt());
    Deque<byte[]> blocks = due.get(stream);
    if (blocks == null || !Arrays.equals(payload, blocks.remove())) {
      throw new AssertionError("A wrong, repeated or misplaced block came for " + stream);
    }
    if (blocks.isEmpty()) {
      due.remove(stream);
    }
  }

  private void close() {
    reader.close();
    assertThat(charged).as("memory still charged to a closed reader").isZero();
  }
}
