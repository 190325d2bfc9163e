package dev.cistern.core.rpc;

import static java.time.Duration.ofSeconds;

import com.google.protobuf.MessageLite;
import com.google.protobuf.Parser;
import dev.cistern.core.wire.Address;
import dev.cistern.core.wire.ApplicationId;
import dev.cistern.core.wire.EffectiveSettings;
import dev.cistern.core.wire.Empty;
import dev.cistern.core.wire.KeyChange;
import dev.cistern.core.wire.Rules;
import dev.cistern.core.wire.Scope;
import dev.cistern.core.wire.SettingValues;
import dev.cistern.core.wire.TagChange;
import dev.cistern.core.wire.WorkerStatus;

/**
 * What an operator, who holds the cluster's secret, asks of the leading coordinator. A change is
 * answered once it would survive a failover. One that fails with {@code INVALID} changes nothing.
 */
public final class AdminRpcs {
  /** The worker gets no new slots, closes those it has, and offloads everything. */
  public static final Rpc<Address, WorkerStatus> DRAIN =
      admin(10, Address.parser(), WorkerStatus.parser());

  /** The worker gets no new slots. Those it has stay open. */
  public static final Rpc<Address, WorkerStatus> EXCLUDE =
      admin(11, Address.parser(), WorkerStatus.parser());

  /** Undoes a drain or an exclusion. */
  public static final Rpc<Address, WorkerStatus> INCLUDE =
      admin(12, Address.parser(), WorkerStatus.parser());

  /** Changes the tags that a worker has beside those in its own settings. */
  public static final Rpc<TagChange, WorkerStatus> TAG =
      admin(13, TagChange.parser(), WorkerStatus.parser());

  /** Ends an application and deletes its shuffles. Fails for one that is not known. */
  public static final Rpc<ApplicationId, Empty> RELEASE =
      admin(14, ApplicationId.parser(), Empty.parser());

  /** Sets all of the values or none. An empty value unsets its key. */
  public static final Rpc<SettingValues, Empty> CONFIGURE =
      admin(15, SettingValues.parser(), Empty.parser());

  /** Each dynamic setting as it applies in a scope. */
  public static final Rpc<Scope, EffectiveSettings> SETTINGS =
      admin(16, Scope.parser(), EffectiveSettings.parser());

  /** Adds, rotates or revokes a tenant's secrets. */
  public static final Rpc<KeyChange, Empty> CHANGE_KEYS =
      admin(17, KeyChange.parser(), Empty.parser());

  /** Everything that has been set at run time. */
  public static final Rpc<Empty, Rules> RULES = admin(18, Empty.parser(), Rules.parser());

  private AdminRpcs() {}

  private static <Q extends MessageLite, R extends MessageLite> Rpc<Q, R> admin(
      int id, Parser<Q> requests, Parser<R> responses) {
    return new Rpc<>(id, Rpc.Lane.CONTROL, ofSeconds(10), requests, responses, null);
  }
}
