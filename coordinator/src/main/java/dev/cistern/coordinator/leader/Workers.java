package dev.cistern.coordinator.leader;

import static dev.cistern.core.wire.ErrorCode.INVALID;
import static dev.cistern.core.wire.ErrorCode.NO_ROOM;
import static java.time.Duration.ofMillis;

import dev.cistern.coordinator.rules.Rulebook;
import dev.cistern.core.model.Addresses;
import dev.cistern.core.model.CisternException;
import dev.cistern.core.store.Stores;
import dev.cistern.core.tenancy.TagQuery;
import dev.cistern.core.wire.Address;
import dev.cistern.core.wire.WorkerReport;
import dev.cistern.core.wire.WorkerRule;
import dev.cistern.core.wire.WorkerStatus;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The workers that this term has heard from lately, each with its last report. */
final class Workers {
  private static final Logger LOG = LoggerFactory.getLogger(Workers.class);
  private static final Duration MISSED_FOR = Duration.ofMinutes(5);

  private final Policy policy;
  private final TermClock clock;
  private final Map<Address, Worker> heard = new LinkedHashMap<>();
  private final Map<Address, Worker> lost = new LinkedHashMap<>();
  private final SlotSize slotSize = new SlotSize();

  Workers(Policy policy, TermClock clock) {
    this.policy = policy;
    this.clock = clock;
  }

  void hear(WorkerReport report, Rulebook rules) {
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
    Worker worker = heard.get(address);
    if (worker == null || worker.report().getLeaving() != report.getLeaving()) {
      LOG.info("Worker {} is {}", Addresses.text(address), report.getLeaving() ? "leaving" : "up");
    }
    slotSize.learn(worker == null ? WorkerReport.getDefaultInstance() : worker.report(), report);
    if (worker == null) {
      worker = new Worker(report);
      heard.put(address, worker);
      lost.remove(address);
    }
    worker.hear(report, clock.now());
    worker.obey(rules.worker(address));
  }

  void obey(Rulebook rules) {
    Stream.concat(heard.values().stream(), lost.values().stream())
        .forEach(worker -> worker.obey(rules.worker(worker.address())));
  }

  /** Returns those that have just gone silent. */
  List<Address> expire() {
    lost.values().removeIf(worker -> clock.hasPassed(MISSED_FOR, worker.heardAt()));
    List<Worker> silent =
        heard.values().stream()
            .filter(worker -> clock.hasPassed(policy.workerTimeout(), worker.heardAt()))
            .toList();
    for (Worker worker : silent) {
      heard.remove(worker.address());
      lost.put(worker.address(), worker);
      if (!worker.report().getLeaving()) {
        LOG.warn("Worker {} has gone silent", Addresses.text(worker.address()));
      }
    }
    return silent.stream().map(Worker::address).toList();
  }

  long slotBytes() {
    return slotSize.bytes();
  }

  Optional<Worker> find(Address address) {
    return Optional.ofNullable(heard.get(address));
  }

  List<WorkerReport> reports() {
    return heard.values().stream().map(Worker::report).toList();
  }

  WorkerStatus status(Address address, Rulebook rules) {
    return find(address)
        .map(worker -> worker.status(slotBytes()))
        .orElseGet(
            () ->
                WorkerStatus.newBuilder()
                    .setAddress(address)
                    .setState(WorkerStatus.State.ABSENT)
                    .addAllTags(rules.worker(address).getTagsList())
                    .build());
  }

  List<WorkerStatus> statuses(Rulebook rules) {
    return Stream.concat(
            heard.keySet().stream(),
            rules.rules().getWorkersList().stream().map(WorkerRule::getAddress))
        .distinct()
        .map(address -> status(address, rules))
        .toList();
  }

  List<Address> staying() {
    return stayingWorkers().map(Worker::address).toList();
  }

  /** Those that are staying, but out of service or not selected. */
  List<Address> barred(TagQuery tags) {
    return stayingWorkers()
        .filter(worker -> !worker.isInService() || !tags.matches(worker.tags()))
        .map(Worker::address)
        .toList();
  }

  /** The selected workers that can take a slot. Fails rather than return none. */
  List<Worker> withRoom(String tenant, TagQuery tags, int copies) {
    List<Worker> selected = stayingWorkers().filter(worker -> tags.matches(worker.tags())).toList();
    List<Worker> open =
        selected.stream().filter(worker -> worker.state() == WorkerStatus.State.ACTIVE).toList();
    if (open.isEmpty()) {
      open = selected.stream().filter(worker -> worker.yieldsTo(tenant)).toList();
    }
    // Early in a term, the second worker may only not have reported yet.
    if (open.size() < copies && !clock.hasPassed(ofMillis(2 * policy.beatEveryMillis()), 0)) {
      throw new CisternException(
          NO_ROOM, "The leader is new, and too few workers with room have reported to it yet");
    }
    if (stayingWorkers().findAny().isEmpty()) {
      throw new CisternException(NO_ROOM, "No worker is alive");
    }
    if (selected.isEmpty()) {
      throw new CisternException(
          mayYetMatch(tags) ? NO_ROOM : INVALID, "No worker matches the tags '" + tags + "'");
    }
    if (open.isEmpty()) {
      String which = tags.selectsAll() ? "" : " with the tags '" + tags + "'";
      throw new CisternException(
          NO_ROOM,
          "Every live worker" + which + " is full, excluded or draining, or has no working disk");
    }
    return open;
  }

  /** Waiting makes sense while a match may have yet to report, or be restarting. */
  private boolean mayYetMatch(TagQuery tags) {
    return !clock.hasPassed(policy.workerTimeout(), 0)
        || Stream.concat(heard.values().stream(), lost.values().stream())
            .anyMatch(worker -> tags.matches(worker.tags()));
  }

  private Stream<Worker> stayingWorkers() {
    return heard.values().stream().filter(worker -> !worker.report().getLeaving());
  }

  private static String canonical(String store) {
    if (store.equalsIgnoreCase(Stores.NONE)) {
      return Stores.NONE;
    }
    return store.endsWith("/") ? store.substring(0, store.length() - 1) : store;
  }
}
