package dev.cistern.worker.tier;

import dev.cistern.core.segment.DamagedSegmentException;
import dev.cistern.core.segment.PageReader;
import dev.cistern.core.segment.Segment;
import dev.cistern.core.segment.StoreCatalog;
import dev.cistern.core.segment.StoreLayout;
import dev.cistern.core.segment.StoredSegment;
import dev.cistern.core.wire.Interval;
import dev.cistern.worker.log.Copy;
import dev.cistern.worker.log.HeldSegment;
import dev.cistern.worker.runtime.Context;
import java.io.IOException;
import java.util.List;

/** The blocking part of an offload. */
public record Upload(Context context, Holdings holdings, StoreCatalog catalog) {
  /** Returns false if the copy is to blame, and throws if the store is. */
  boolean run(StoreLayout store, Copy copy) throws IOException {
    if (copy.of().slot().isRecovered() && isStored(store, copy.of())) {
      return true;
    }
    Segment segment;
    try {
      segment = copy.open(holdings.indexes());
      // Once it is stored, a replica discards what may be the last good copy.
      if (copy instanceof Copy.OnDisk) {
        PageReader.verify(segment, context.pool());
      }
    } catch (IOException | DamagedSegmentException e) {
      holdings.blame(copy, e);
      return false;
    }
    store.put(segment);
    return true;
  }

  private boolean isStored(StoreLayout store, HeldSegment segment) throws IOException {
    Interval interval = segment.interval();
    for (long next = interval.getFirst(); next <= interval.getLast(); ) {
      StoredSegment stored = catalog.find(store, segment.slot().id(), next, List.of());
      if (stored == null) {
        return false;
      }
      next = stored.interval().getLast() + 1;
    }
    return true;
  }
}
