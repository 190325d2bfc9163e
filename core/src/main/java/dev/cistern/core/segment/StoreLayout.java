package dev.cistern.core.segment;

import dev.cistern.core.model.Ids;
import dev.cistern.core.model.Ranges;
import dev.cistern.core.store.Store;
import dev.cistern.core.store.StoredObject;
import dev.cistern.core.wire.ApplicationId;
import dev.cistern.core.wire.Interval;
import dev.cistern.core.wire.ShuffleKey;
import dev.cistern.core.wire.SlotId;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A cluster's part of a store: {@code cluster/application/shuffle-incarnation/slot/first-last}. */
public record StoreLayout(Store store, String cluster) {
  /** Stands in for the cluster's name in direct mode. No cluster can have it. */
  public static final String DIRECT = "_direct";

  private static final Pattern NAME = Pattern.compile("([1-9]\\d{0,17})-([1-9]\\d{0,17})");

  /** The interval that a file or object of this name holds, if it is named like a segment. */
  public static Optional<Interval> parseName(String name) {
    Matcher ends = NAME.matcher(name);
    return ends.matches()
        ? Optional.of(Ranges.interval(Long.parseLong(ends.group(1)), Long.parseLong(ends.group(2))))
        : Optional.empty();
  }

  public String prefix(ApplicationId application) {
    return cluster + "/" + Ids.text(application) + "/";
  }

  public String prefix(ShuffleKey shuffle) {
    return cluster + "/" + Ids.text(shuffle) + "/";
  }

  public String prefix(SlotId slot) {
    return cluster + "/" + Ids.text(slot) + "/";
  }

  public String key(SlotId slot, Interval interval) {
    return prefix(slot) + Ranges.text(interval);
  }

  public void put(Segment segment) throws IOException {
    store.put(key(segment.index().slot(), segment.index().interval()), segment);
  }

  /** The slot's segments, in any order. They may overlap if a replica took over. */
  public List<StoredSegment> list(SlotId slot) throws IOException {
    String prefix = prefix(slot);
    List<StoredSegment> segments = new ArrayList<>();
    for (StoredObject object : store.list(prefix)) {
      parseName(object.key().substring(prefix.length()))
          .ifPresent(name -> segments.add(new StoredSegment(this, slot, name, object.length())));
    }
    return segments;
  }
}
