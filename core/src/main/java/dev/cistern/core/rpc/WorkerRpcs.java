package dev.cistern.core.rpc;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;

import dev.cistern.core.rpc.Rpc.Lane;
import dev.cistern.core.wire.ApplicationId;
import dev.cistern.core.wire.Empty;
import dev.cistern.core.wire.Page;
import dev.cistern.core.wire.ProbeRequest;
import dev.cistern.core.wire.ProbeResponse;
import dev.cistern.core.wire.PushRequest;
import dev.cistern.core.wire.PushResponse;
import dev.cistern.core.wire.ReadRequest;
import dev.cistern.core.wire.ReleaseResponse;
import dev.cistern.core.wire.ReplicateRequest;
import dev.cistern.core.wire.ReserveRequest;
import dev.cistern.core.wire.ShuffleKey;
import dev.cistern.core.wire.SlotId;
import dev.cistern.core.wire.WorkerReport;

/** What a cache worker answers. */
public final class WorkerRpcs {
  /** Fails with {@code NO_ROOM} on a worker that is full or leaving. */
  public static final Rpc<ReserveRequest, Empty> RESERVE =
      new Rpc<>(
          20,
          Lane.CONTROL,
          ofSeconds(10),
          ReserveRequest.parser(),
          Empty.parser(),
          request -> owner(request.getSlot()));

  /** Fails with {@code HARD_SPLIT} if the slot is closed or unknown, or room never came. */
  public static final Rpc<PushRequest, PushResponse> PUSH =
      new Rpc<>(
          21,
          Lane.PUSH,
          ofMinutes(2),
          PushRequest.parser(),
          PushResponse.parser(),
          request -> owner(request.getSlot()));

  /** From a primary to its replica, in order of position. */
  public static final Rpc<ReplicateRequest, Empty> REPLICATE =
      new Rpc<>(22, Lane.PUSH, ofMinutes(1), ReplicateRequest.parser(), Empty.parser(), null);

  /** Starts to seal and offload what the shuffle's slots hold. They stay open. */
  public static final Rpc<ShuffleKey, Empty> COMMIT =
      new Rpc<>(
          23,
          Lane.CONTROL,
          ofSeconds(10),
          ShuffleKey.parser(),
          Empty.parser(),
          ShuffleKey::getApplication);

  /** Any worker answers for any slot, from the store if need be. */
  public static final Rpc<ReadRequest, Page> READ =
      new Rpc<>(
          24,
          Lane.READ,
          ofMinutes(2),
          ReadRequest.parser(),
          Page.parser(),
          request -> owner(request.getSlot()));

  /** Finds out how much of a slot survives. */
  public static final Rpc<ProbeRequest, ProbeResponse> PROBE =
      new Rpc<>(
          25,
          Lane.CONTROL,
          ofMinutes(2),
          ProbeRequest.parser(),
          ProbeResponse.parser(),
          request -> owner(request.getSlot()));

  /** Stops the shuffle's offloads, then deletes what this worker holds and has stored. */
  public static final Rpc<ShuffleKey, ReleaseResponse> RELEASE =
      new Rpc<>(
          26,
          Lane.CONTROL,
          ofMinutes(2),
          ShuffleKey.parser(),
          ReleaseResponse.parser(),
          ShuffleKey::getApplication);

  /** The worker as it is now. */
  public static final Rpc<Empty, WorkerReport> DESCRIBE =
      new Rpc<>(27, Lane.CONTROL, ofSeconds(10), Empty.parser(), WorkerReport.parser(), null);

  private WorkerRpcs() {}

  static ApplicationId owner(SlotId slot) {
    return slot.getShuffle().getApplication();
  }
}
