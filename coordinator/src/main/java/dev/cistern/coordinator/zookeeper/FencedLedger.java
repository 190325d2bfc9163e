package dev.cistern.coordinator.zookeeper;

import static dev.cistern.core.wire.ErrorCode.NOT_LEADER;

import dev.cistern.coordinator.leader.Ledger;
import dev.cistern.core.model.CisternException;
import dev.cistern.core.model.Ids;
import dev.cistern.core.wire.ApplicationId;
import dev.cistern.core.wire.Registration;
import dev.cistern.core.wire.Rules;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.OpResult;
import org.apache.zookeeper.Watcher.Event.EventType;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.data.Stat;

/** A ledger in ZooKeeper. Every write checks that the epoch znode is as this term left it. */
final class FencedLedger implements Ledger {
  // The answer must stay under ZooKeeper's 1 MiB, and a registration is under 3 KiB.
  private static final int READS_AT_ONCE = 250;

  private final ZooKeeper session;
  private final Znodes znodes;
  private final Executor callbacks;
  private final long epoch;
  private final int fence;
  private final List<Registration> leases;
  private final Rules rules;
  private final List<ApplicationId> tombstones;
  private final CompletableFuture<String> broken = new CompletableFuture<>();

  private FencedLedger(ZooKeeper session, Znodes znodes, Executor callbacks, long epoch, int fence)
      throws KeeperException, InterruptedException {
    this.session = session;
    this.znodes = znodes;
    this.callbacks = callbacks;
    this.epoch = epoch;
    this.fence = fence;
    leases = readLeases(session, znodes);
    tombstones = applicationsUnder(session, znodes.tombstones());
    rules = Znodes.parse(Rules.parser(), session.getData(znodes.rules(), false, null));
  }

  /**
   * Begins a term if the winning election znode still exists. State is read only after the epoch
   * has risen, when no write of an earlier term can land any more.
   */
  static FencedLedger begin(ZooKeeper session, Znodes znodes, String winner, Executor callbacks)
      throws KeeperException, InterruptedException {
    znodes.createMissing(session);
    Stat before = new Stat();
    long epoch = znodes.readEpoch(session, before) + 1;
    session.multi(
        List.of(
            Op.check(winner, -1),
            Op.setData(znodes.epoch(), Znodes.value(Long.toString(epoch)), before.getVersion())));
    FencedLedger ledger =
        new FencedLedger(session, znodes, callbacks, epoch, before.getVersion() + 1);
    ledger.watchEpoch();
    return ledger;
  }

  /** Completes with the reason once the term cannot go on. */
  CompletableFuture<String> broken() {
    return broken;
  }

  @Override
  public long epoch() {
    return epoch;
  }

  @Override
  public List<Registration> leases() {
    return leases;
  }

  @Override
  public List<ApplicationId> tombstones() {
    return tombstones;
  }

  @Override
  public CompletableFuture<Void> register(Registration application) {
    return commit(create(znodes.lease(application.getApplication()), Znodes.value(application)));
  }

  @Override
  public Rules rules() {
    return rules;
  }

  @Override
  public CompletableFuture<Void> save(Rules changed) {
    return commit(Op.setData(znodes.rules(), Znodes.value(changed), -1));
  }

  @Override
  public CompletableFuture<Void> end(ApplicationId application) {
    return commit(
        Op.delete(znodes.lease(application), -1),
        create(znodes.tombstone(application), Znodes.value("ended")));
  }

  @Override
  public CompletableFuture<Void> forget(ApplicationId application) {
    return commit(Op.delete(znodes.tombstone(application), -1));
  }

  @Override
  public CompletableFuture<Void> confirm() {
    return commit();
  }

  private Op create(String path, byte[] value) {
    return Op.create(path, value, znodes.getDefaultAcl(), CreateMode.PERSISTENT);
  }

  private CompletableFuture<Void> commit(Op... writes) {
    List<Op> transaction = new ArrayList<>(List.of(Op.check(znodes.epoch(), fence)));
    Collections.addAll(transaction, writes);
    CompletableFuture<Void> result = new CompletableFuture<>();
    // ZooKeeper may call back while it holds a lock that a caller of this method is waiting for.
    session.multi(
        transaction,
        (code, path, context, results) ->
            callbacks.execute(() -> settle(KeeperException.Code.get(code), result)),
        null);
    return result;
  }

  private void settle(KeeperException.Code code, CompletableFuture<Void> result) {
    if (code != KeeperException.Code.OK) {
      broken.complete("ZooKeeper answered " + code);
    }
    // After a write with an unknown outcome, even a later success proves nothing about memory.
    if (broken.isDone()) {
      result.completeExceptionally(
          new CisternException(NOT_LEADER, "This coordinator no longer leads: " + broken.join()));
    } else {
      result.complete(null);
    }
  }

  /** Only makes a deposed leader stop sooner. Safety comes from the check in each write. */
  private void watchEpoch() throws KeeperException, InterruptedException {
    Runnable superseded = () -> broken.complete("a later term has begun");
    Stat now =
        session.exists(
            znodes.epoch(),
            event -> {
              if (event.getType() != EventType.None) {
                callbacks.execute(superseded);
              }
            });
    if (now == null || now.getVersion() != fence) {
      superseded.run();
    }
  }

  private static List<Registration> readLeases(ZooKeeper session, Znodes znodes)
      throws KeeperException, InterruptedException {
    List<Op> reads =
        applicationsUnder(session, znodes.leases()).stream()
            .map(id -> Op.getData(znodes.lease(id)))
            .toList();
    List<Registration> leases = new ArrayList<>();
    for (int from = 0; from < reads.size(); from += READS_AT_ONCE) {
      for (OpResult read :
          session.multi(reads.subList(from, Math.min(reads.size(), from + READS_AT_ONCE)))) {
        if (read instanceof OpResult.ErrorResult error) {
          throw KeeperException.create(KeeperException.Code.get(error.getErr()));
        }
        leases.add(Znodes.parse(Registration.parser(), ((OpResult.GetDataResult) read).getData()));
      }
    }
    return List.copyOf(leases);
  }

  private static List<ApplicationId> applicationsUnder(ZooKeeper session, String path)
      throws KeeperException, InterruptedException {
    return session.getChildren(path, false).stream()
        .flatMap(name -> Ids.parseApplication(name).stream())
        .toList();
  }
}
