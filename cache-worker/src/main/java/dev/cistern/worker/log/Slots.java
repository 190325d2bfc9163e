package dev.cistern.worker.log;

import dev.cistern.core.wire.ApplicationId;
import dev.cistern.core.wire.ReserveRequest;
import dev.cistern.core.wire.ShuffleKey;
import dev.cistern.core.wire.SlotId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The slots on this worker. Any thread may {@link #find} one; the rest is the owner's. */
public final class Slots {
  private final Map<SlotId, Slot> byId = new ConcurrentHashMap<>();
  private final Map<ShuffleKey, List<Slot>> byShuffle = new LinkedHashMap<>();
  private long finished;
  private long finishedBytes;

  public @Nullable Slot find(SlotId id) {
    return byId.get(id);
  }

  public void open(ReserveRequest request) {
    add(Slot.open(request));
  }

  public Slot recover(SlotId id) {
    Slot known = find(id);
    return known == null ? add(Slot.recovered(id)) : known;
  }

  public List<Slot> of(ShuffleKey shuffle) {
    return List.copyOf(byShuffle.getOrDefault(shuffle, List.of()));
  }

  public List<Slot> remove(ShuffleKey shuffle) {
    List<Slot> removed = of(shuffle);
    byShuffle.remove(shuffle);
    for (Slot slot : removed) {
      byId.remove(slot.id());
      finished += slot.isRecovered() ? 0 : 1;
      finishedBytes += slot.length();
    }
    return removed;
  }

  public List<Slot> all() {
    return byShuffle.values().stream().flatMap(List::stream).toList();
  }

  public int count() {
    return byId.size();
  }

  /** How many have been released since the worker started. */
  public long finished() {
    return finished;
  }

  public long finishedBytes() {
    return finishedBytes;
  }

  public List<ShuffleKey> shuffles() {
    return List.copyOf(byShuffle.keySet());
  }

  public List<ApplicationId> applications() {
    return byShuffle.keySet().stream().map(ShuffleKey::getApplication).distinct().toList();
  }

  private Slot add(Slot slot) {
    byId.put(slot.id(), slot);
    byShuffle.computeIfAbsent(slot.id().getShuffle(), key -> new ArrayList<>()).add(slot);
    return slot;
  }
}
