package dev.cistern.coordinator.leader;

import dev.cistern.core.wire.Address;
import dev.cistern.core.wire.AllocateRequest;
import dev.cistern.core.wire.Placement;
import dev.cistern.core.wire.WorkerReport;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Deals slots to workers in turn. Primaries and replicas each have a turn of their own. */
final class Placer {
  private long primaryTurn;
  private long replicaTurn;

  /** Chooses among workers that have room, of which there is at least one. */
  List<Placement> place(List<WorkerReport> open, AllocateRequest request) {
    Set<Address> avoid = Set.copyOf(request.getAvoidList());
    List<WorkerReport> wanted =
        open.stream().filter(worker -> !avoid.contains(worker.getAddress())).toList();
    List<WorkerReport> primaries = wanted.isEmpty() ? open : wanted;
    List<WorkerReport> replicas = wanted.size() < 2 ? open : wanted;
    boolean replicated = request.getCopies() > 1 && replicas.size() > 1;
    boolean zoned =
        replicated && replicas.stream().anyMatch(worker -> !sameZone(worker, replicas.get(0)));

    long count = Math.min(Integer.toUnsignedLong(request.getSlots()), primaries.size());
    List<Placement> placements = new ArrayList<>();
    while (placements.size() < count) {
      WorkerReport primary = primaries.get(Math.floorMod(primaryTurn++, primaries.size()));
      Placement.Builder placement = Placement.newBuilder().addWorkers(primary.getAddress());
      if (replicated) {
        placement.addWorkers(replicaOf(primary, replicas, zoned));
      }
      placements.add(placement.build());
    }
    return placements;
  }

  /** Ends within one round: there are two workers at least and, if zoned, two zones. */
  private Address replicaOf(WorkerReport primary, List<WorkerReport> replicas, boolean zoned) {
    while (true) {
      WorkerReport next = replicas.get(Math.floorMod(replicaTurn++, replicas.size()));
      if (zoned ? !sameZone(next, primary) : !next.getAddress().equals(primary.getAddress())) {
        return next.getAddress();
      }
    }
  }

  private static boolean sameZone(WorkerReport one, WorkerReport other) {
    return one.getZone().equals(other.getZone());
  }
}
