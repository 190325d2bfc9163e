package dev.cistern.core.rpc;

import static java.time.Duration.ofMinutes;

import dev.cistern.core.rpc.Rpc.Lane;
import dev.cistern.core.wire.Assignment;
import dev.cistern.core.wire.AttemptReport;
import dev.cistern.core.wire.BeginRequest;
import dev.cistern.core.wire.Empty;
import dev.cistern.core.wire.ReadPlan;
import dev.cistern.core.wire.ReadReport;
import dev.cistern.core.wire.ReviveRequest;
import dev.cistern.core.wire.ShuffleName;
import dev.cistern.core.wire.SlotLocation;
import dev.cistern.core.wire.UnreadableReport;

/** What an application's lifecycle manager answers to its own tasks. */
public final class LifecycleRpcs {
  /** Tells a new attempt where to push. */
  public static final Rpc<BeginRequest, Assignment> BEGIN =
      new Rpc<>(
          40,
          Lane.CONTROL,
          ofMinutes(10),
          BeginRequest.parser(),
          Assignment.parser(),
          BeginRequest::getApplication);

  /** Producers that ask about the same slot share one successor. */
  public static final Rpc<ReviveRequest, SlotLocation> REVIVE =
      new Rpc<>(
          41,
          Lane.CONTROL,
          ofMinutes(10),
          ReviveRequest.parser(),
          SlotLocation.parser(),
          request -> WorkerRpcs.owner(request.getSlot()));

  /** Mapper end. Fails with {@code ATTEMPT_LOST} if a batch lies past a cut. */
  public static final Rpc<AttemptReport, Empty> END =
      new Rpc<>(
          42,
          Lane.CONTROL,
          ofMinutes(1),
          AttemptReport.parser(),
          Empty.parser(),
          request -> request.getShuffle().getApplication());

  /** The attempt will not end. */
  public static final Rpc<AttemptReport, Empty> ABORT =
      new Rpc<>(
          43,
          Lane.CONTROL,
          ofMinutes(1),
          AttemptReport.parser(),
          Empty.parser(),
          request -> request.getShuffle().getApplication());

  /** An unknown shuffle has a plan with no ended attempts. */
  public static final Rpc<ShuffleName, ReadPlan> PLAN =
      new Rpc<>(
          44,
          Lane.CONTROL,
          ofMinutes(1),
          ShuffleName.parser(),
          ReadPlan.parser(),
          ShuffleName::getApplication);

  /** Examines the shuffle, and cuts each log at what survives. */
  public static final Rpc<UnreadableReport, ReadPlan> UNREADABLE =
      new Rpc<>(
          45,
          Lane.CONTROL,
          ofMinutes(10),
          UnreadableReport.parser(),
          ReadPlan.parser(),
          request -> WorkerRpcs.owner(request.getSlot()));

  /** Answers once the engine has been told of all the shuffle's lost attempts. */
  public static final Rpc<ShuffleName, Empty> LOST =
      new Rpc<>(
          46,
          Lane.CONTROL,
          ofMinutes(1),
          ShuffleName.parser(),
          Empty.parser(),
          ShuffleName::getApplication);

  /** Sent only if the application has listeners. */
  public static final Rpc<ReadReport, Empty> READ_FINISHED =
      new Rpc<>(
          47,
          Lane.CONTROL,
          ofMinutes(1),
          ReadReport.parser(),
          Empty.parser(),
          request -> request.getShuffle().getApplication());

  private LifecycleRpcs() {}
}
