package dev.cistern.coordinator.leader;

import static dev.cistern.core.wire.ErrorCode.INVALID;

import dev.cistern.coordinator.rules.Amendments;
import dev.cistern.coordinator.rules.Rulebook;
import dev.cistern.core.model.Addresses;
import dev.cistern.core.model.CisternException;
import dev.cistern.core.model.Ids;
import dev.cistern.core.wire.Address;
import dev.cistern.core.wire.ApplicationId;
import dev.cistern.core.wire.EffectiveSettings;
import dev.cistern.core.wire.Empty;
import dev.cistern.core.wire.KeyChange;
import dev.cistern.core.wire.Rules;
import dev.cistern.core.wire.Scope;
import dev.cistern.core.wire.SettingValues;
import dev.cistern.core.wire.TagChange;
import dev.cistern.core.wire.WorkerRule;
import dev.cistern.core.wire.WorkerStatus;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps a term's rules, and answers operators. A change takes effect once the ledger has it. */
final class Administration {
  private static final Logger LOG = LoggerFactory.getLogger(Administration.class);

  private final Policy policy;
  private final Ledger ledger;
  private final Workers workers;
  private final Applications applications;
  private final Executor locked;
  private Rulebook rules;
  // Includes changes that are still being written, so that none overwrites another.
  private Rules proposed;
  private long proposals;
  private long adopted;

  Administration(
      Policy policy, Ledger ledger, Workers workers, Applications applications, Executor locked) {
    this.policy = policy;
    this.ledger = ledger;
    this.workers = workers;
    this.applications = applications;
    this.locked = locked;
    proposed = ledger.rules();
    rules = new Rulebook(proposed, policy.statics());
  }

  Rulebook rules() {
    return rules;
  }

  CompletableFuture<WorkerStatus> setMode(Address worker, WorkerRule.Mode mode) {
    checkKnown(worker);
    return amend(
            Amendments.mode(proposed, worker, mode),
            "Worker " + Addresses.text(worker) + " is set to " + mode)
        .thenApplyAsync(done -> workers.status(worker, rules), locked);
  }

  CompletableFuture<WorkerStatus> tag(TagChange change) {
    Address worker = change.getWorker();
    checkKnown(worker);
    List<String> own =
        workers
            .find(worker)
            .<List<String>>map(live -> live.report().getTagsList())
            .orElse(List.of());
    for (String tag : change.getRemoveList()) {
      if (own.contains(tag) && !rules.worker(worker).getTagsList().contains(tag)) {
        throw new CisternException(
            INVALID,
            "The tag " + tag + " comes from the worker's own setting worker.tags. Remove it there");
      }
    }
    return amend(
            Amendments.tags(proposed, change),
            "The tags of " + Addresses.text(worker) + " have changed")
        .thenApplyAsync(done -> workers.status(worker, rules), locked);
  }

  CompletableFuture<Empty> configure(SettingValues values) {
    return amend(
        Amendments.settings(proposed, values),
        values.getValuesCount() + " dynamic settings have changed");
  }

  CompletableFuture<EffectiveSettings> settings(Scope scope) {
    Amendments.check(scope);
    return CompletableFuture.completedFuture(rules.entitlement(scope).listed());
  }

  CompletableFuture<Empty> changeKeys(KeyChange change) {
    return amend(
            Amendments.keys(proposed, change),
            "Tenant " + change.getTenant() + " had a key change: " + change.getKind())
        .thenComposeAsync(done -> endRevoked().thenApply(ended -> done), locked);
  }

  /**
   * Also for a new term, whose predecessor may have fallen between the two steps of a revocation.
   */
  CompletableFuture<Void> endRevoked() {
    return applications.endRevoked(tenant -> rules.keys(tenant).isEmpty());
  }

  CompletableFuture<Empty> release(ApplicationId application) {
    if (applications.isUnknown(application)) {
      throw new CisternException(INVALID, "There is no application " + Ids.text(application));
    }
    return applications.end(application).thenApply(ended -> Empty.getDefaultInstance());
  }

  /** A mistyped address would otherwise look like a success. */
  private void checkKnown(Address worker) {
    if (workers.find(worker).isEmpty() && !rules.worker(worker).hasAddress()) {
      throw new CisternException(INVALID, "There is no worker " + Addresses.text(worker));
    }
  }

  private CompletableFuture<Empty> amend(Rules changed, String summary) {
    proposed = changed;
    long number = ++proposals;
    return ledger
        .save(changed)
        .thenApplyAsync(
            saved -> {
              // A write that completed before this step was attached runs it out of turn.
              if (number > adopted) {
                adopted = number;
                rules = new Rulebook(changed, policy.statics());
                workers.obey(rules);
              }
              LOG.info("{}", summary);
              return Empty.getDefaultInstance();
            },
            locked);
  }
}
