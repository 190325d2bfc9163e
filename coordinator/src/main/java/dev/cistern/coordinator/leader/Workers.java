package dev.cistern.coordinator.leader;

import static dev.cistern.core.wire.ErrorCode.INVALID;
import static dev.cistern.core.wire.ErrorCode.NO_ROOM;
import static java.time.Duration.ofMillis;

import dev.cistern.core.model.Addresses;
import dev.cistern.core.model.CisternException;
import dev.cistern.core.store.Stores;
import dev.cistern.core.wire.Address;
import dev.cistern.core.wire.WorkerReport;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The workers that this term has heard from lately, each with its last report. */
final class Workers {
  private static final Logger LOG = LoggerFactory.getLogger(Workers.class);

  private final Policy policy;
  private final TermClock clock;
  private final Map<Address, Heard> heard = new LinkedHashMap<>();

  private record Heard(WorkerReport report, long at) {}

  Workers(Policy policy, TermClock clock) {
    this.policy = policy;
    this.clock = clock;
  }

  void hear(WorkerReport report) {
    Address address = report.getAddress();
    if (address.getHost().isEmpty() || address.getPort() < 1 || address.getPort() > 65_535) {
      throw new CisternException(INVALID, "A worker must report its host and port");
    }
    if (!canonical(report.getStore()).equals(canonical(policy.storeSetting()))) {
      heard.remove(address);
      throw new CisternException(
          INVALID,
          "The setting store is '%s' on worker %s but '%s' on the coordinator. They must be the same."
              .formatted(report.getStore(), Addresses.text(address), policy.storeSetting()));
    }
    Heard last = heard.put(address, new Heard(report, clock.now()));
    if (last == null || last.report().getLeaving() != report.getLeaving()) {
      LOG.info("Worker {} is {}", Addresses.text(address), report.getLeaving() ? "leaving" : "up");
    }
  }

  void expire() {
    for (Heard last : List.copyOf(heard.values())) {
      if (clock.hasPassed(policy.workerTimeout(), last.at())) {
        heard.remove(last.report().getAddress());
        if (!last.report().getLeaving()) {
          LOG.warn("Worker {} has gone silent", Addresses.text(last.report().getAddress()));
        }
      }
    }
  }

  List<WorkerReport> reports() {
    return heard.values().stream().map(Heard::report).toList();
  }

  List<Address> staying() {
    return stayingReports().map(WorkerReport::getAddress).toList();
  }

  /** The workers that can take a slot. Fails with {@code NO_ROOM} rather than return none. */
  List<WorkerReport> withRoom(int copies) {
    List<WorkerReport> open = stayingReports().filter(WorkerReport::getAcceptsSlots).toList();
    // Early in a term, the second worker may only not have reported yet.
    if (open.size() < copies && !clock.hasPassed(ofMillis(2 * policy.beatEveryMillis()), 0)) {
      throw new CisternException(
          NO_ROOM, "The leader is new, and too few workers with room have reported to it yet");
    }
    if (open.isEmpty()) {
      throw new CisternException(
          NO_ROOM,
          staying().isEmpty()
              ? "No worker is alive"
              : "Every live worker is full, or has no working disk");
    }
    return open;
  }

  private Stream<WorkerReport> stayingReports() {
    return heard.values().stream().map(Heard::report).filter(report -> !report.getLeaving());
  }

  private static String canonical(String store) {
    if (store.equalsIgnoreCase(Stores.NONE)) {
      return Stores.NONE;
    }
    return store.endsWith("/") ? store.substring(0, store.length() - 1) : store;
  }
}
