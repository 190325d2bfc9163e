package dev.cistern.coordinator.leader;

import static dev.cistern.core.rpc.CoordinatorRpcs.ALLOCATE;
import static dev.cistern.core.rpc.CoordinatorRpcs.END;
import static dev.cistern.core.rpc.CoordinatorRpcs.HEARTBEAT;
import static dev.cistern.core.rpc.CoordinatorRpcs.REGISTER;
import static dev.cistern.core.rpc.CoordinatorRpcs.RENEW;
import static dev.cistern.core.rpc.CoordinatorRpcs.STATUS;
import static dev.cistern.core.wire.ErrorCode.NOT_LEADER;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.cistern.core.model.Addresses;
import dev.cistern.core.model.CisternException;
import dev.cistern.core.rpc.Router;
import dev.cistern.core.wire.Address;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Passes calls to the current term's leader, and refuses them between terms. */
public final class Office {
  private final Address address;
  private final Function<Ledger, Leader> leaders;
  private volatile @Nullable Leader leader;

  public Office(Address address, Function<Ledger, Leader> leaders) {
    this.address = address;
    this.leaders = leaders;
  }

  /** Begins a term. Nothing but the ledger carries over from earlier ones. */
  public synchronized void take(Ledger ledger) {
    vacate();
    leader = leaders.apply(ledger);
  }

  /** Ends the term, if there is one. */
  public synchronized void vacate() {
    Leader outgoing = leader;
    leader = null;
    if (outgoing != null) {
      outgoing.stop();
    }
  }

  public Router router() {
    return new Router()
        .on(REGISTER, request -> leader().register(request))
        .on(RENEW, request -> leader().renew(request))
        .on(END, request -> leader().end(request))
        .on(ALLOCATE, request -> leader().allocate(request))
        .on(HEARTBEAT, request -> leader().heartbeat(request))
        .on(STATUS, request -> completedFuture(leader().status()));
  }

  private Leader leader() {
    Leader current = leader;
    if (current == null) {
      throw new CisternException(
          NOT_LEADER, "Coordinator " + Addresses.text(address) + " is not the leader");
    }
    return current;
  }
}
