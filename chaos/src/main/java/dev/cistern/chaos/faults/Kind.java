package dev.cistern.chaos.faults;

import dev.cistern.chaos.cluster.Cluster;
import dev.cistern.chaos.cluster.Machine;
import java.util.List;

/** What can happen, to whom, and how often relative to the rest. */
public enum Kind {
  WORKER_KILL("Worker: SIGKILL", Target.WORKER, Harm.KILL, 8),
  WORKER_TERMINATE("Worker: SIGTERM", Target.WORKER, Harm.TERMINATE, 6),
  WORKER_PAUSE("Worker: SIGSTOP", Target.WORKER, Harm.PAUSE, 10),
  WORKER_DESTROY("Worker: SIGKILL, and its disk wiped", Target.WORKER, Harm.DESTROY, 7),
  DISK_WIPE("Disk wiped under a running worker", Target.WORKER, Harm.WIPE, 6),
  SEGMENT_FLIP("Bit flipped in a cached segment", Target.WORKER, Harm.FLIP_CACHED, 12),
  COORDINATOR_KILL("Coordinator: SIGKILL", Target.COORDINATOR, Harm.KILL, 4),
  COORDINATOR_TERMINATE("Coordinator: SIGTERM", Target.COORDINATOR, Harm.TERMINATE, 3),
  COORDINATOR_PAUSE("Coordinator: SIGSTOP", Target.COORDINATOR, Harm.PAUSE, 6),
  ZOOKEEPER_KILL("ZooKeeper node: SIGKILL", Target.ZOOKEEPER, Harm.KILL, 4),
  ZOOKEEPER_TERMINATE("ZooKeeper node: SIGTERM", Target.ZOOKEEPER, Harm.TERMINATE, 3),
  ZOOKEEPER_PAUSE("ZooKeeper node: SIGSTOP", Target.ZOOKEEPER, Harm.PAUSE, 6),
  STORE_KILL("Store: SIGKILL", Target.STORE, Harm.KILL, 3),
  STORE_TERMINATE("Store: SIGTERM", Target.STORE, Harm.TERMINATE, 2),
  STORE_PAUSE("Store: SIGSTOP", Target.STORE, Harm.PAUSE, 3),
  OBJECT_FLIP("Bit flipped in a stored object", Target.STORE, Harm.FLIP_STORED, 9);

  enum Target {
    WORKER,
    COORDINATOR,
    ZOOKEEPER,
    STORE;

    List<? extends Machine> in(Cluster cluster) {
      return switch (this) {
        case WORKER -> cluster.workers();
        case COORDINATOR -> cluster.coordinators();
        case ZOOKEEPER -> cluster.zooKeepers();
        case STORE -> List.of(cluster.store());
      };
    }
  }

  enum Harm {
    KILL,
    TERMINATE,
    PAUSE,
    DESTROY,
    WIPE,
    FLIP_CACHED,
    FLIP_STORED
  }

  final String label;
  final Target target;
  final Harm harm;
  final int weight;

  Kind(String label, Target target, Harm harm, int weight) {
    this.label = label;
    this.target = target;
    this.harm = harm;
    this.weight = weight;
  }
}
