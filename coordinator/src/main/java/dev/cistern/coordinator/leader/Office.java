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
import dev.cistern.core.rpc.AdminRpcs;
import dev.cistern.core.rpc.CoordinatorRpcs;
import dev.cistern.core.rpc.InspectionRpcs;
import dev.cistern.core.rpc.Router;
import dev.cistern.core.transport.Credential;
import dev.cistern.core.transport.Tickets;
import dev.cistern.core.wire.Address;
import dev.cistern.core.wire.ClusterStatus;
import dev.cistern.core.wire.WorkerRule.Mode;
import java.util.Optional;
import java.util.function.BiFunction;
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

  /** Empty between terms. */
  public Optional<ClusterStatus> status() {
    return Optional.ofNullable(leader).map(Leader::status);
  }

  public Router router() {
    return new Router()
        .on(REGISTER, request -> leader().register(request))
        .on(RENEW, request -> leader().renew(request))
        .on(END, request -> leader().end(request))
        .on(ALLOCATE, request -> leader().allocate(request))
        .on(HEARTBEAT, request -> leader().heartbeat(request))
        .on(STATUS, request -> completedFuture(leader().status()))
        .on(InspectionRpcs.REPORT_LOSS, loss -> completedFuture(leader().hear(loss)))
        .on(AdminRpcs.DRAIN, admin((admin, worker) -> admin.setMode(worker, Mode.DRAIN)))
        .on(AdminRpcs.EXCLUDE, admin((admin, worker) -> admin.setMode(worker, Mode.EXCLUDED)))
        .on(AdminRpcs.INCLUDE, admin((admin, worker) -> admin.setMode(worker, Mode.INCLUDED)))
        .on(AdminRpcs.TAG, admin(Administration::tag))
        .on(AdminRpcs.RELEASE, admin(Administration::release))
        .on(AdminRpcs.CONFIGURE, admin(Administration::configure))
        .on(AdminRpcs.SETTINGS, admin(Administration::settings))
        .on(AdminRpcs.CHANGE_KEYS, admin(Administration::changeKeys))
        .on(AdminRpcs.RULES, admin((admin, empty) -> completedFuture(admin.rules().rules())));
  }

  /** Also enrols tenants' applications, whose tokens come from the cluster's credential. */
  public Router router(Credential cluster) {
    return router()
        .onTenant(
            CoordinatorRpcs.ENROL,
            (tenant, request) ->
                leader()
                    .enrol(
                        tenant, request, Tickets.issue(cluster, tenant, request.getApplication())));
  }

  private <Q, R> Function<Q, R> admin(BiFunction<Administration, Q, R> action) {
    return request -> leader().administer(administration -> action.apply(administration, request));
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
