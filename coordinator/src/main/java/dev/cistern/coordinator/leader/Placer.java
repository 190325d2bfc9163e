package dev.cistern.coordinator.leader;

import dev.cistern.coordinator.rules.Strategy;
import dev.cistern.core.wire.Address;
import dev.cistern.core.wire.AllocateRequest;
import dev.cistern.core.wire.Placement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * Deals slots to workers in turn. One with a larger share has its turn more often, and gets more of
 * a wide shuffle's partitions. Replicas have a turn of their own.
 */
final class Placer {
  // Every share divides it.
  private static final int LONGEST_WAIT = 840;

  private long replicaTurn;

  /** Chooses among workers that have room, of which there is at least one. */
  List<Placement> place(
      List<Worker> open, AllocateRequest request, Strategy strategy, long slotBytes) {
    long asked = Integer.toUnsignedLong(request.getSlots());
    Set<Address> avoid = Set.copyOf(request.getAvoidList());
    List<Worker> wanted = prefer(open, worker -> !avoid.contains(worker.address()), 1);
    // The count is an estimate and the cache can evict, so it must not squeeze a wide shuffle.
    long enough = (Math.min(asked, wanted.size()) + 1) / 2;
    List<Worker> primaries = prefer(wanted, worker -> worker.freeSlots(slotBytes) > 0, enough);
    List<Worker> replicas = primaries.size() > 1 ? primaries : wanted.size() > 1 ? wanted : open;
    boolean replicated = request.getCopies() > 1 && replicas.size() > 1;
    if (replicated && spansZones(wanted) && !spansZones(replicas)) {
      replicas = wanted;
    }
    boolean zoned = replicated && spansZones(replicas);

    int[] shares =
        switch (strategy) {
          case LOAD_AWARE -> Load.shares(primaries, slotBytes);
          case ROUND_ROBIN -> primaries.stream().mapToInt(worker -> Load.FULL_SHARE).toArray();
        };
    // In a narrower shuffle, a share has already had its effect on who was chosen.
    boolean uneven = asked >= primaries.size() && Arrays.stream(shares).distinct().count() > 1;
    List<Placement> placements = new ArrayList<>();
    for (int chosen : takeTurns(primaries, shares, asked)) {
      Worker primary = primaries.get(chosen);
      Placement.Builder placement = Placement.newBuilder();
      add(placement, primary);
      if (replicated) {
        add(placement, replicaOf(primary, replicas, zoned));
      }
      if (uneven) {
        placement.setShare(shares[chosen]);
      }
      placements.add(placement.build());
    }
    return placements;
  }

  /** The indexes of the workers whose turn it is. */
  private static List<Integer> takeTurns(List<Worker> workers, int[] shares, long count) {
    // One that is new, or was passed over for long, must not get every slot until it catches up.
    long earliest =
        workers.stream().mapToLong(worker -> worker.turn).max().orElseThrow() - LONGEST_WAIT;
    workers.forEach(worker -> worker.turn = Math.max(worker.turn, earliest));
    List<Integer> chosen =
        IntStream.range(0, workers.size())
            .boxed()
            .sorted(Comparator.comparingLong(index -> workers.get(index).turn))
            .limit(count)
            .toList();
    if (count < workers.size()) {
      chosen.forEach(index -> workers.get(index).turn += LONGEST_WAIT / shares[index]);
    }
    return chosen;
  }

  /** Ends within one round: there are two workers at least and, if zoned, two zones. */
  private Worker replicaOf(Worker primary, List<Worker> replicas, boolean zoned) {
    while (true) {
      Worker next = replicas.get(Math.floorMod(replicaTurn++, replicas.size()));
      if (zoned ? !sameZone(next, primary) : !next.equals(primary)) {
        return next;
      }
    }
  }

  private static void add(Placement.Builder placement, Worker worker) {
    worker.takeSlot();
    placement.addWorkers(worker.address());
  }

  /** Those that pass the test if there are enough of them, and otherwise all. */
  private static List<Worker> prefer(List<Worker> all, Predicate<Worker> test, long enough) {
    List<Worker> passed = all.stream().filter(test).toList();
    return passed.size() < enough ? all : passed;
  }

  private static boolean spansZones(List<Worker> workers) {
    return workers.stream().anyMatch(worker -> !sameZone(worker, workers.get(0)));
  }

  private static boolean sameZone(Worker one, Worker other) {
    return one.report().getZone().equals(other.report().getZone());
  }
}
