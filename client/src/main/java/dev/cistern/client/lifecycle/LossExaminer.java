package dev.cistern.client.lifecycle;

import dev.cistern.client.link.Adopters;
import dev.cistern.client.link.Links;
import dev.cistern.client.link.StoreAccess;
import dev.cistern.core.model.CisternException;
import dev.cistern.core.model.Ranges;
import dev.cistern.core.rpc.WorkerRpcs;
import dev.cistern.core.segment.StoredSegment;
import dev.cistern.core.time.Retries;
import dev.cistern.core.wire.Address;
import dev.cistern.core.wire.ErrorCode;
import dev.cistern.core.wire.Interval;
import dev.cistern.core.wire.ProbeRequest;
import dev.cistern.core.wire.SlotId;
import dev.cistern.core.wire.SlotLocation;
import dev.cistern.core.wire.UnreadableReport;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds out what survives of one shuffle when a reader gives up, and cuts its logs there. */
final class LossExaminer {
  private static final Logger LOG = LoggerFactory.getLogger(LossExaminer.class);
  // A cut is for good, so one broken connection is not enough to write a worker off.
  private static final Duration BLIP = Duration.ofMillis(600);

  private final Links links;
  private final SlotProvider provider;
  private final ShuffleLedger ledger;
  private CompletableFuture<Void> running = CompletableFuture.completedFuture(null);

  LossExaminer(Links links, SlotProvider provider, ShuffleLedger ledger) {
    this.links = links;
    this.provider = provider;
    this.ledger = ledger;
  }

  /** Readers that come during an examination share it, and report again if they still must. */
  CompletableFuture<Void> examine(UnreadableReport report) {
    long number = report.getSlot().getNumber();
    if (!running.isDone()) {
      return running;
    }
    if (ledger.high(number) < report.getHigh()) {
      return CompletableFuture.completedFuture(null);
    }
    Map<Long, Long> cuts = new TreeMap<>();
    running =
        new Survey(ledger.location(number), report.getDamagedList(), cuts)
            .start()
            .thenCompose(done -> cuts.isEmpty() ? allOf(List.of()) : surveyRest(number, cuts))
            .thenRunAsync(() -> cut(cuts), links.owner());
    return running;
  }

  /** Engines allow few failures in a row, so one loss is a reason to look for all the others. */
  private CompletableFuture<Void> surveyRest(long surveyed, Map<Long, Long> cuts) {
    return allOf(
        ledger.slots().stream()
            .filter(slot -> slot.getNumber() != surveyed && ledger.high(slot.getNumber()) > 0)
            .<CompletableFuture<?>>map(
                slot -> new Survey(slot, List.of(), cuts).start().handle((done, unknown) -> slot))
            .toList());
  }

  private static CompletableFuture<Void> allOf(List<CompletableFuture<?>> surveys) {
    return CompletableFuture.allOf(surveys.toArray(CompletableFuture<?>[]::new));
  }

  private void cut(Map<Long, Long> cuts) {
    if (!cuts.isEmpty()) {
      int lost = ledger.cut(cuts);
      provider.reportLoss(lost);
      LOG.warn(
          "Shuffle {} lost the tails of {} slots, and with them the output of {} attempts",
          ledger.key().getShuffle(),
          cuts.size(),
          lost);
    }
  }

  /** Asks a slot's own workers, then an adopter, then the store, until all of it is found. */
  private final class Survey {
    private final SlotLocation slot;
    private final SlotId id;
    private final long high;
    private final List<Interval> damaged;
    private final Map<Long, Long> cuts;
    private final List<Address> workers = new ArrayList<>();
    private long intact;
    // A worker's answer takes in the store.
    private boolean storeKnown = !StoreAccess.exists(provider.store());

    Survey(SlotLocation slot, List<Interval> damaged, Map<Long, Long> cuts) {
      this.slot = slot;
      this.id = ledger.id(slot);
      this.high = ledger.high(slot.getNumber());
      this.damaged = damaged;
      this.cuts = cuts;
    }

    /** Fails, and adds no cut, if what the store holds could not be learnt. */
    CompletableFuture<Void> start() {
      workers.addAll(slot.getWorkersList());
      workers.addAll(Adopters.of(id, provider.workers(), w -> !slot.getWorkersList().contains(w)));
      return ask(0)
          .thenRunAsync(
              () -> {
                if (intact < high) {
                  cuts.put(slot.getNumber(), intact);
                }
              },
              links.owner());
    }

    private CompletableFuture<Void> ask(int index) {
      if (intact >= high || (storeKnown && index >= slot.getWorkersCount())) {
        return CompletableFuture.completedFuture(null);
      }
      if (index == workers.size()) {
        return askStore();
      }
      boolean isReplica = index > 0 && index < slot.getWorkersCount();
      ProbeRequest request =
          ProbeRequest.newBuilder().setSlot(id).setHigh(high).setTakeOver(isReplica).build();
      return new Retries(links.scheduler(), BLIP, Set.of(ErrorCode.UNREACHABLE))
          .run(() -> links.network().call(workers.get(index), WorkerRpcs.PROBE, request))
          .handle(
              (response, error) -> {
                if (error == null) {
                  intact = Math.max(intact, response.getIntact());
                  storeKnown = true;
                } else if (CisternException.of(error).code() != ErrorCode.UNREACHABLE) {
                  throw CisternException.of(error);
                }
                return index + 1;
              })
          .thenCompose(this::ask);
    }

    private CompletableFuture<Void> askStore() {
      return links
          .store()
          .perform(
              provider.store(),
              in -> {
                intact =
                    Ranges.coveredPrefix(
                        in.list(id).stream()
                            .map(StoredSegment::interval)
                            .filter(interval -> !damaged.contains(interval))
                            .toList());
              });
    }
  }
}
