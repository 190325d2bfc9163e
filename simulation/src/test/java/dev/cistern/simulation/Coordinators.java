package dev.cistern.simulation;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.cistern.coordinator.leader.Leader;
import dev.cistern.coordinator.leader.Ledger;
import dev.cistern.coordinator.leader.Office;
import dev.cistern.coordinator.leader.Policy;
import dev.cistern.coordinator.leader.Sweeper;
import dev.cistern.core.model.CisternException;
import dev.cistern.core.rpc.Principal;
import dev.cistern.core.segment.StoreLayout;
import dev.cistern.core.wire.Address;
import dev.cistern.core.wire.ApplicationId;
import dev.cistern.core.wire.ErrorCode;
import dev.cistern.core.wire.Registration;
import dev.cistern.core.wire.Rules;
import dev.cistern.core.wire.StoreLocation;
import dev.cistern.testkit.fakes.FakeNetwork;
import dev.cistern.testkit.fakes.Node;
import dev.cistern.testkit.fakes.World;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** Two real coordinators, whose ZooKeeper is an epoch and two sets. */
final class Coordinators {
  static final Duration LEASE = ofSeconds(60);

  private final World world;
  private final FakeNetwork network;
  private final Policy policy;
  private final Optional<StoreLayout> store;
  private final List<Candidate> candidates = new ArrayList<>();
  private final Map<ApplicationId, Registration> leases = new LinkedHashMap<>();
  private Rules rules = Rules.getDefaultInstance();
  private final Set<ApplicationId> tombstones = new LinkedHashSet<>();
  private long epoch;
  private Candidate leader;

  private record Candidate(Node node, Office office) {}

  Coordinators(
      World world, FakeNetwork network, StoreLocation location, Optional<StoreLayout> store) {
    this.world = world;
    this.network = network;
    this.policy = new Policy(LEASE, ofSeconds(10), location);
    this.store = store;
    candidates.add(start(0));
    candidates.add(start(1));
    elect();
  }

  List<Address> addresses() {
    return candidates.stream().map(candidate -> candidate.node().address).toList();
  }

  /** A new term begins. The old leader goes on until a write of its own fails. */
  void elect() {
    Candidate winner = world.oneOf(candidates);
    if (!winner.node().crashed) {
      leader = winner;
      winner.office().take(new Term(winner));
    }
  }

  /** Kills them all, and after a while restarts them and elects one. */
  void crashFor(Duration time) {
    if (!candidates.get(0).node().crashed) {
      candidates.forEach(candidate -> network.crash(candidate.node()));
      world.schedule(
          time,
          () -> {
            candidates.replaceAll(old -> start(candidates.indexOf(old)));
            elect();
          });
    }
  }

  private Candidate start(int number) {
    Node node = network.start("coordinator-" + number, new Principal.Server());
    Office office =
        new Office(
            node.address,
            term -> Leader.start(node.address, policy, term, new Sweeper(store, node, node), node));
    node.router = office.router();
    return new Candidate(node, office);
  }

  private final class Term implements Ledger {
    private final long number = ++epoch;
    private final Candidate holder;

    Term(Candidate holder) {
      this.holder = holder;
      // ZooKeeper tells a deposed leader in the end, even one that writes nothing.
      candidates.stream()
          .filter(other -> !other.equals(holder))
          .forEach(other -> other.node().schedule(world.upTo(15_000), () -> depose(other)));
    }

    @Override
    public long epoch() {
      return number;
    }

    @Override
    public List<Registration> leases() {
      return List.copyOf(leases.values());
    }

    @Override
    public List<ApplicationId> tombstones() {
      return List.copyOf(tombstones);
    }

    @Override
    public CompletableFuture<Void> save(Rules changed) {
      return write(() -> rules = changed);
    }

    @Override
    public Rules rules() {
      return rules;
    }

    @Override
    public CompletableFuture<Void> register(Registration application) {
      return write(() -> leases.put(application.getApplication(), application));
    }

    @Override
    public CompletableFuture<Void> end(ApplicationId application) {
      return write(
          () -> {
            leases.remove(application);
            tombstones.add(application);
          });
    }

    @Override
    public CompletableFuture<Void> forget(ApplicationId application) {
      return write(() -> tombstones.remove(application));
    }

    @Override
    public CompletableFuture<Void> confirm() {
      return write(() -> {});
    }

    private CompletableFuture<Void> write(Runnable change) {
      return holder
          .node()
          .after(ofMillis(2))
          .thenRun(
              () -> {
                if (number != epoch) {
                  depose(holder);
                  throw new CisternException(ErrorCode.NOT_LEADER, "A later term has begun");
                }
                change.run();
              });
    }

    private void depose(Candidate candidate) {
      if (!candidate.equals(leader)) {
        candidate.office().vacate();
      }
    }
  }
}
