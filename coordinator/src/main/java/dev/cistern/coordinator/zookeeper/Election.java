package dev.cistern.coordinator.zookeeper;

import static java.time.Duration.ofMillis;
import static java.util.Objects.requireNonNull;

import dev.cistern.coordinator.leader.Office;
import dev.cistern.core.model.Addresses;
import dev.cistern.core.time.Scheduler;
import dev.cistern.core.wire.Address;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.apache.curator.framework.recipes.leader.LeaderLatch;
import org.apache.curator.framework.recipes.leader.LeaderLatchListener;
import org.apache.zookeeper.KeeperException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Stands for election until closed, and holds the office during each term that it wins. A term ends
 * when the connection to ZooKeeper drops, a write fails, or a later term begins.
 */
public final class Election implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Election.class);
  // Keeps a fault that persists from spinning through epochs.
  private static final Duration REJOIN_PAUSE = ofMillis(500);

  private final Ensemble ensemble;
  private final Address address;
  private final Office office;
  private final Scheduler scheduler;
  private final ExecutorService events =
      new ThreadPoolExecutor(
          1,
          1,
          0,
          TimeUnit.SECONDS,
          new LinkedBlockingQueue<>(),
          new DefaultThreadFactory("cistern-election", true),
          new ThreadPoolExecutor.DiscardPolicy());
  private @Nullable Candidacy current;
  private boolean closed;

  private Election(Ensemble ensemble, Address address, Office office, Scheduler scheduler) {
    this.ensemble = ensemble;
    this.address = address;
    this.office = office;
    this.scheduler = scheduler;
  }

  public static Election join(
      Ensemble ensemble, Address address, Office office, Scheduler scheduler) {
    Election election = new Election(ensemble, address, office, scheduler);
    election.stand();
    return election;
  }

  @Override
  public synchronized void close() {
    closed = true;
    if (current != null) {
      current.withdraw("it is stopping");
    }
    events.shutdown();
  }

  private synchronized void stand() {
    if (!closed) {
      current = new Candidacy();
      current.enter();
    }
  }

  /** One place in the queue. It can win several terms, since it outlasts a dropped connection. */
  private final class Candidacy implements LeaderLatchListener {
    private final LeaderLatch latch =
        new LeaderLatch(
            ensemble.client(),
            ensemble.znodes().election(),
            Znodes.versioned(Addresses.text(address)));
    private @Nullable FencedLedger term;

    void enter() {
      latch.addListener(this, events);
      try {
        latch.start();
      } catch (Exception e) {
        withdraw(e.toString());
      }
    }

    @Override
    public void isLeader() {
      endTerm("it was elected again");
      try {
        String winner = requireNonNull(latch.getLastPathIsLeader());
        beginTerm(FencedLedger.begin(ensemble.session(), ensemble.znodes(), winner, events));
      } catch (IOException | KeeperException | InterruptedException | RuntimeException e) {
        if (withdraw(e.toString())) {
          LOG.warn("Won the election, but could not begin a term: {}", e.toString());
        }
      }
    }

    @Override
    public void notLeader() {
      endTerm("its connection to ZooKeeper dropped");
    }

    private void beginTerm(FencedLedger ledger) {
      synchronized (Election.this) {
        if (current == this) {
          LOG.info(
              "Leading in epoch {}, with {} applications", ledger.epoch(), ledger.leases().size());
          term = ledger;
          office.take(ledger);
          ledger.broken().thenAccept(reason -> onBroken(ledger, reason));
        }
      }
    }

    private void onBroken(FencedLedger ledger, String reason) {
      synchronized (Election.this) {
        if (term == ledger) {
          withdraw(reason);
        }
      }
    }

    private void endTerm(String reason) {
      synchronized (Election.this) {
        if (term != null) {
          office.vacate();
          LOG.info("This coordinator no longer leads: {}", reason);
          term = null;
        }
      }
    }

    /** Goes to the back of the queue, and says whether this place was still held. */
    boolean withdraw(String reason) {
      synchronized (Election.this) {
        if (current != this) {
          return false;
        }
        current = null;
        endTerm(reason);
        try {
          latch.close();
        } catch (IOException | IllegalStateException e) {
          LOG.warn("Could not leave the election cleanly", e);
        }
        scheduler.schedule(REJOIN_PAUSE, () -> events.execute(Election.this::stand));
        return true;
      }
    }
  }
}
