package dev.cistern.client.lifecycle;

import com.google.protobuf.MessageLite;
import dev.cistern.client.LossHandler;
import dev.cistern.client.lifecycle.SlotProvider.ShuffleSlots;
import dev.cistern.client.link.Links;
import dev.cistern.core.model.CisternException;
import dev.cistern.core.model.Ids;
import dev.cistern.core.model.Ranges;
import dev.cistern.core.rpc.LifecycleRpcs;
import dev.cistern.core.rpc.Router;
import dev.cistern.core.rpc.Rpc;
import dev.cistern.core.wire.Assignment;
import dev.cistern.core.wire.AttemptReport;
import dev.cistern.core.wire.BeginRequest;
import dev.cistern.core.wire.Empty;
import dev.cistern.core.wire.ErrorCode;
import dev.cistern.core.wire.Range;
import dev.cistern.core.wire.ReadPlan;
import dev.cistern.core.wire.ReadReport;
import dev.cistern.core.wire.ShuffleKey;
import dev.cistern.core.wire.ShuffleName;
import dev.cistern.core.wire.UnreadableReport;
import java.util.BitSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/**
 * Answers an application's tasks. One thread makes every change, so a cut and a mapper end never
 * cross: an attempt is either refused, or ended and then seen by the cut.
 */
public final class LifecycleManager {

  private final Links links;
  private final SlotProvider provider;
  private final LossHandler onLoss;
  private final Listeners listeners;
  private final Map<Integer, Shuffle> shuffles = new ConcurrentHashMap<>();
  private final BitSet retired = new BitSet();
  private int lastIncarnation;

  private record Shuffle(ShuffleLedger ledger, ShuffleSlots slots, LossExaminer examiner) {}

  public LifecycleManager(
      Links links, SlotProvider provider, LossHandler onLoss, Listeners listeners) {
    this.links = links;
    this.provider = provider;
    this.onLoss = onLoss;
    this.listeners = listeners;
  }

  public Router router() {
    Router router = new Router();
    route(router, LifecycleRpcs.BEGIN, this::begin);
    route(router, LifecycleRpcs.REVIVE, r -> shuffle(r.getSlot().getShuffle()).slots().revive(r));
    route(router, LifecycleRpcs.END, this::end);
    route(router, LifecycleRpcs.ABORT, this::abort);
    route(router, LifecycleRpcs.PLAN, r -> CompletableFuture.completedFuture(plan(r.getShuffle())));
    route(router, LifecycleRpcs.UNREADABLE, this::examine);
    route(router, LifecycleRpcs.LOST, this::reportLoss);
    route(router, LifecycleRpcs.READ_FINISHED, this::readFinished);
    return router;
  }

  public CompletableFuture<Void> check() {
    return CompletableFuture.completedFuture(provider)
        .thenComposeAsync(SlotProvider::check, links.owner());
  }

  public void release(int id) {
    links
        .owner()
        .execute(
            () -> {
              Shuffle shuffle = shuffles.remove(id);
              if (shuffle != null) {
                shuffle.slots().release();
                listeners.tell(listener -> listener.shuffleReleased(id));
              }
            });
  }

  /** Releases a shuffle for good, so that a straggler cannot register its id again. */
  public void retire(int id) {
    links.owner().execute(() -> retired.set(id));
    release(id);
  }

  /** The shuffle's attempts that ended and then lost output. Any thread may ask. */
  public Set<Long> lostAttempts(int id) {
    Shuffle shuffle = shuffles.get(id);
    return shuffle == null ? Set.of() : shuffle.ledger().lost();
  }

  /** Whether the cluster has ended the application. Any thread may ask. */
  public boolean hasExpired() {
    return provider.hasExpired();
  }

  public CompletableFuture<Void> close() {
    return CompletableFuture.completedFuture(provider)
        .thenComposeAsync(
            slots -> {
              shuffles.keySet().forEach(id -> listeners.tell(l -> l.shuffleReleased(id)));
              return slots.close();
            },
            links.owner());
  }

  static CisternException released(ShuffleKey key) {
    return new CisternException(
        ErrorCode.RELEASED, "Shuffle " + key.getShuffle() + " was released");
  }

  private <Q extends MessageLite, R extends MessageLite> void route(
      Router router, Rpc<Q, R> rpc, Function<Q, CompletableFuture<R>> handler) {
    router.on(
        rpc, r -> CompletableFuture.completedFuture(r).thenComposeAsync(handler, links.owner()));
  }

  private CompletableFuture<Assignment> begin(BeginRequest request) {
    Shuffle shuffle = shuffles.computeIfAbsent(request.getShuffle(), id -> register(request));
    ShuffleLedger ledger = shuffle.ledger();
    if (ledger.partitions() != request.getPartitions()
        || ledger.producers() != request.getProducers()) {
      throw new CisternException(ErrorCode.INVALID, "Producers disagree on a shuffle's shape");
    }
    Assignment.Builder assignment =
        Assignment.newBuilder().setShuffle(ledger.key()).setStore(provider.store());
    return shuffle
        .slots()
        .assign(request.getAttempt())
        .thenApply(slots -> assignment.addAllSlots(slots).build());
  }

  private Shuffle register(BeginRequest request) {
    int id = request.getShuffle();
    int producers = request.getProducers();
    int partitions = request.getPartitions();
    if (id >= 0 && retired.get(id)) {
      throw released(Ids.shuffle(links.application(), id, 0));
    }
    if (partitions < 1 || partitions > Ranges.MAX_PARTITIONS || producers < 1) {
      throw new CisternException(
          ErrorCode.INVALID,
          "A shuffle may have 1 to " + Ranges.MAX_PARTITIONS + " partitions, not " + partitions);
    }
    ShuffleKey key = Ids.shuffle(links.application(), id, ++lastIncarnation);
    ShuffleLedger ledger = new ShuffleLedger(key, producers, partitions);
    listeners.tell(listener -> listener.shuffleRegistered(id, producers, partitions));
    return new Shuffle(ledger, provider.open(ledger), new LossExaminer(links, provider, ledger));
  }

  private CompletableFuture<Empty> end(AttemptReport report) {
    Shuffle shuffle = shuffle(report.getShuffle());
    if (shuffle.ledger().end(report)) {
      int id = report.getShuffle().getShuffle();
      listeners.tell(l -> l.attemptCommitted(id, report.getProducer(), report.getAttempt()));
      if (shuffle.ledger().isComplete()) {
        shuffle.slots().commit();
      }
    }
    return done();
  }

  private CompletableFuture<Empty> abort(AttemptReport report) {
    int id = report.getShuffle().getShuffle();
    listeners.tell(l -> l.attemptAborted(id, report.getProducer(), report.getAttempt()));
    return done();
  }

  private ReadPlan plan(int id) {
    Shuffle shuffle = shuffles.get(id);
    ReadPlan.Builder plan = shuffle == null ? ReadPlan.newBuilder() : shuffle.ledger().plan();
    return plan.addAllWorkers(provider.workers()).setStore(provider.store()).build();
  }

  private CompletableFuture<ReadPlan> examine(UnreadableReport report) {
    ShuffleKey key = report.getSlot().getShuffle();
    Shuffle shuffle = shuffles.get(key.getShuffle());
    CompletableFuture<?> examined =
        shuffle != null && shuffle.ledger().key().equals(key)
            ? shuffle.examiner().examine(report)
            : done();
    return examined.thenApplyAsync(unused -> plan(key.getShuffle()), links.owner());
  }

  private CompletableFuture<Empty> reportLoss(ShuffleName name) {
    int id = name.getShuffle();
    return CompletableFuture.runAsync(
            () -> onLoss.onLoss(id, attempt -> isReadable(id, attempt)), links.blocking())
        .thenCompose(told -> done());
  }

  private boolean isReadable(int id, long attempt) {
    Shuffle shuffle = shuffles.get(id);
    return shuffle != null && shuffle.ledger().isReadable(attempt);
  }

  private CompletableFuture<Empty> readFinished(ReadReport report) {
    int id = report.getShuffle().getShuffle();
    Range read = report.getPartitions();
    listeners.tell(l -> l.readFinished(id, read.getStart(), read.getEnd(), report.getBytes()));
    return done();
  }

  private Shuffle shuffle(ShuffleKey key) {
    Shuffle shuffle = shuffles.get(key.getShuffle());
    if (shuffle == null || !shuffle.ledger().key().equals(key)) {
      throw released(key);
    }
    return shuffle;
  }

  private static CompletableFuture<Empty> done() {
    return CompletableFuture.completedFuture(Empty.getDefaultInstance());
  }
}
