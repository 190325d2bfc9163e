package dev.cistern.client.read;

import dev.cistern.core.model.CisternException;
import dev.cistern.core.wire.ErrorCode;

/** No copy holds all of a winner's output, so its producer must run again. */
public final class LostOutputException extends CisternException {
  private final int producer;
  private final long attempt;
  private final boolean reported;

  LostOutputException(ReadSpec read, int producer, boolean reported) {
    super(
        ErrorCode.ATTEMPT_LOST,
        "No copy survives of some output of shuffle %d, such as that of producer %d, attempt %d"
            .formatted(read.shuffle(), producer, read.winners()[producer]));
    this.producer = producer;
    this.attempt = read.winners()[producer];
    this.reported = reported;
  }

  public int producer() {
    return producer;
  }

  public long attempt() {
    return attempt;
  }

  /** Whether the driver has already told the engine of all the shuffle's lost attempts. */
  public boolean reported() {
    return reported;
  }
}
