package dev.cistern.coordinator.leader;

import static dev.cistern.coordinator.Messages.application;
import static dev.cistern.coordinator.Messages.beat;
import static dev.cistern.coordinator.Messages.registration;
import static dev.cistern.coordinator.Messages.setting;
import static dev.cistern.coordinator.Messages.slots;
import static dev.cistern.coordinator.Messages.worker;
import static dev.cistern.coordinator.Messages.workerAddress;

import dev.cistern.core.wire.ApplicationId;
import dev.cistern.core.wire.HeartbeatResponse;
import dev.cistern.core.wire.WorkerReport;
import dev.cistern.core.wire.WorkerStatus;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** A leader past its first seconds, with short ways to drive it. */
abstract class Rig {
  static final ApplicationId APP = application(1);
  static final long GIB = 1L << 30;

  final Term term = new Term(Optional.empty());
  final Leader leader = term.leader;

  Rig() {
    term.run(Term.WORKER_TIMEOUT.plusSeconds(1));
    leader.register(registration(APP)).join();
  }

  static WorkerReport.Builder report(int number) {
    return worker(number, Term.STORE);
  }

  HeartbeatResponse hear(WorkerReport.Builder report) {
    return leader.heartbeat(beat(report)).join();
  }

  <T> T admin(Function<Administration, CompletableFuture<T>> action) {
    return leader.administer(action).join();
  }

  void set(String tenant, String user, String key, String value) {
    admin(admin -> admin.configure(setting(tenant, user, key, value)));
  }

  /** The numbers of the workers in each placement, primaries before their replicas. */
  List<Integer> place(ApplicationId application, int count, int copies) {
    return leader.allocate(slots(application, count, copies)).join().getPlacementsList().stream()
        .flatMap(placement -> placement.getWorkersList().stream())
        .map(address -> Integer.valueOf(address.getHost().replace("worker-", "")))
        .toList();
  }

  WorkerStatus status(int number) {
    return leader.status().getWorkerStatusesList().stream()
        .filter(worker -> worker.getAddress().equals(workerAddress(number)))
        .findFirst()
        .orElseThrow();
  }
}
