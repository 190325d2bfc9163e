package dev.cistern.client.read;

import dev.cistern.core.model.Ranges;
import dev.cistern.core.wire.Chain;
import dev.cistern.core.wire.PlannedSlot;
import dev.cistern.core.wire.ReadPlan;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A read plan, arranged for the questions that each task asks of it. Thread-safe. */
final class Plan {
  private final ReadPlan message;
  private final long[] ended;
  private final Map<Long, Long> highs = new HashMap<>();
  private volatile @Nullable ReadSpec lastCovered;

  Plan(ReadPlan message) {
    this.message = message;
    this.ended = message.getEndedList().stream().mapToLong(Long::longValue).sorted().toArray();
    for (Chain chain : message.getChainsList()) {
      for (PlannedSlot slot : chain.getSlotsList()) {
        highs.put(slot.getLocation().getNumber(), slot.getHigh());
      }
    }
  }

  ReadPlan message() {
    return message;
  }

  long high(long slot) {
    return highs.getOrDefault(slot, 0L);
  }

  /** A producer whose winner is not among the ended attempts, if there is one. */
  OptionalInt uncovered(ReadSpec read) {
    ReadSpec last = lastCovered;
    if (last != null
        && Arrays.equals(last.winners(), read.winners())
        && last.producers().equals(read.producers())) {
      return OptionalInt.empty();
    }
    OptionalInt producer =
        producers(read).filter(p -> Arrays.binarySearch(ended, read.winners()[p]) < 0).findFirst();
    if (producer.isEmpty()) {
      lastCovered = read;
    }
    return producer;
  }

  /** The chains that can hold blocks of the read. */
  List<Chain> chains(ReadSpec read) {
    List<Chain> chains =
        message.getChainsList().stream()
            .filter(chain -> Ranges.overlap(chain.getPartitions(), read.partitions()))
            .toList();
    if (Ranges.overlap(read.producers(), Ranges.ALL)
        && chains.stream().noneMatch(Chain::hasAttempt)) {
      return chains;
    }
    Set<Long> winners =
        producers(read).mapToObj(p -> read.winners()[p]).collect(Collectors.toSet());
    return chains.stream()
        .filter(chain -> chain.hasAttempt() && winners.contains(chain.getAttempt()))
        .toList();
  }

  private static IntStream producers(ReadSpec read) {
    return IntStream.range(read.producers().getStart(), read.producers().getEnd());
  }
}
