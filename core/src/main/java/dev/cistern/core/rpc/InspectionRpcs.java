package dev.cistern.core.rpc;

import static java.time.Duration.ofSeconds;

import dev.cistern.core.rpc.Rpc.Lane;
import dev.cistern.core.wire.Empty;
import dev.cistern.core.wire.LossReport;
import dev.cistern.core.wire.ShuffleUsages;
import dev.cistern.core.wire.WorkerDetail;

/** Calls that only feed what operators see. No job depends on their outcome. */
public final class InspectionRpcs {
  /** Asks a worker for its disks and counters. */
  public static final Rpc<Empty, WorkerDetail> WORKER =
      new Rpc<>(60, Lane.CONTROL, ofSeconds(10), Empty.parser(), WorkerDetail.parser(), null);

  /** Asks a worker what it holds of each shuffle. */
  public static final Rpc<Empty, ShuffleUsages> SHUFFLES =
      new Rpc<>(61, Lane.CONTROL, ofSeconds(10), Empty.parser(), ShuffleUsages.parser(), null);

  /** Tells the leader of lost output. It is sent once, since a repeat would count twice. */
  public static final Rpc<LossReport, Empty> REPORT_LOSS =
      new Rpc<>(
          62,
          Lane.CONTROL,
          ofSeconds(10),
          LossReport.parser(),
          Empty.parser(),
          LossReport::getApplication);

  private InspectionRpcs() {}
}
