package dev.cistern.core.segment;

import dev.cistern.core.wire.Interval;
import dev.cistern.core.wire.SlotId;
import java.io.IOException;
import java.nio.ByteBuffer;

/** The copy of a segment that is in the store. */
public record StoredSegment(StoreLayout layout, SlotId slot, Interval interval, long length)
    implements SegmentBytes {
  @Override
  public void read(long offset, ByteBuffer into) throws IOException {
    layout.store().read(layout.key(slot, interval), offset, into);
  }

  public SegmentIndex readIndex() throws IOException {
    return SegmentIndex.read(slot, interval, this, length);
  }
}
