package dev.cistern.chaos.cluster;

import java.time.Duration;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** Polls, since neither a process nor a file announces its state. */
public final class Waiting {
  /** Generous, because it only tells slow from stuck. */
  public static final Duration LIMIT = Duration.ofMinutes(3);

  private Waiting() {}

  public static ConditionFactory forThe(String what) {
    return Awaitility.await(what)
        .pollInSameThread()
        .dontCatchUncaughtExceptions()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(40))
        .atMost(LIMIT);
  }
}
