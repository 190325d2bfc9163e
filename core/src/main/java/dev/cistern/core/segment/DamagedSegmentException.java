package dev.cistern.core.segment;

import dev.cistern.core.model.CisternException;
import dev.cistern.core.model.Ids;
import dev.cistern.core.model.Ranges;
import dev.cistern.core.wire.ErrorCode;
import dev.cistern.core.wire.Interval;
import dev.cistern.core.wire.SlotId;

/** One copy of a segment was read, and is wrong or short. Reading it again will not help. */
public final class DamagedSegmentException extends CisternException {
  private final Interval interval;

  public DamagedSegmentException(SlotId slot, Interval interval, String finding) {
    super(
        ErrorCode.CORRUPT,
        "Segment " + Ids.text(slot) + "/" + Ranges.text(interval) + " is damaged: " + finding);
    this.interval = interval;
  }

  public Interval interval() {
    return interval;
  }
}
