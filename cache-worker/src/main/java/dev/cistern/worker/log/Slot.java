package dev.cistern.worker.log;

import dev.cistern.core.format.Batch;
import dev.cistern.core.format.Blocks;
import dev.cistern.core.model.Ranges;
import dev.cistern.core.wire.Address;
import dev.cistern.core.wire.Interval;
import dev.cistern.core.wire.PushResponse;
import dev.cistern.core.wire.Range;
import dev.cistern.core.wire.ReserveRequest;
import dev.cistern.core.wire.SlotId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * This worker's copy of a slot's log: segments, then a tail of batches. Any thread may look up its
 * segments and what is final; the rest is the owner's.
 */
public final class Slot {
  private final ReserveRequest reserved;
  private final int salt;
  private final boolean recovered;
  private final NavigableMap<Long, HeldSegment> segments = new ConcurrentSkipListMap<>();
  private final Map<Sender, Receipt> receipts = new HashMap<>();
  // The last position of each segment that reached the store ahead of its turn, by its first.
  private final NavigableMap<Long, Long> storedEarly = new TreeMap<>();
  private List<Batch> tail = new ArrayList<>();
  private long tailBytes;
  private long tailSince;
  private long last;
  private long length;
  private long storedBytes;
  private long watermark;
  private int missedSigns;
  private boolean open;
  private boolean follows;
  private boolean refused;

  private record Sender(int producer, long attempt) {}

  /** The answer to an attempt's latest batch. */
  public record Receipt(int sequence, CompletableFuture<PushResponse> answer) {}

  private Slot(ReserveRequest reserved, boolean recovered) {
    this.reserved = reserved;
    this.salt = Blocks.salt(reserved.getSlot().getShuffle());
    this.recovered = recovered;
    this.open = !recovered;
    this.follows = reserved.getIsReplica();
  }

  static Slot open(ReserveRequest request) {
    return new Slot(request, false);
  }

  /** A slot known only from files. Its tail died with the last run, so it stays closed. */
  static Slot recovered(SlotId id) {
    return new Slot(ReserveRequest.newBuilder().setSlot(id).build(), true);
  }

  public SlotId id() {
    return reserved.getSlot();
  }

  public Range partitions() {
    return reserved.getPartitions();
  }

  public int salt() {
    return salt;
  }

  public boolean isRecovered() {
    return recovered;
  }

  public Optional<Address> replica() {
    return reserved.hasReplica() ? Optional.of(reserved.getReplica()) : Optional.empty();
  }

  public boolean isOpen() {
    return open;
  }

  /** Whether this is a replica that leaves the offload to its primary. */
  public boolean follows() {
    return follows;
  }

  /** The position of the latest batch. */
  public long last() {
    return last;
  }

  /** The bytes ever appended. */
  public long length() {
    return length;
  }

  /** What this worker has offloaded of it. */
  public long storedBytes() {
    return storedBytes;
  }

  public void countStored(long bytes) {
    storedBytes += bytes;
  }

  /** The store holds every position up to here. */
  public long watermark() {
    return watermark;
  }

  public long tailBytes() {
    return tailBytes;
  }

  /** What would be lost with this worker, but for a replica. */
  public long unoffloadedBytes() {
    Stream<HeldSegment> waiting = segments.values().stream().filter(held -> !held.isOffloaded());
    return follows ? 0 : tailBytes + waiting.mapToLong(HeldSegment::bytes).sum();
  }

  public long tailSince() {
    return tailSince;
  }

  /** Whether some position up to this one is still in the tail. */
  public boolean hasTailUpTo(long position) {
    return !tail.isEmpty() && last - tail.size() < position;
  }

  public @Nullable HeldSegment covering(long position) {
    Map.Entry<Long, HeldSegment> floor = segments.floorEntry(position);
    return floor != null && Ranges.covers(floor.getValue().interval(), position)
        ? floor.getValue()
        : null;
  }

  /** The segments that start at or below a position, in order. */
  public List<HeldSegment> segmentsUpTo(long position) {
    return List.copyOf(segments.headMap(position, true).values());
  }

  public List<HeldSegment> segments() {
    return segmentsUpTo(Long.MAX_VALUE);
  }

  public @Nullable Receipt receipt(Batch batch) {
    return receipts.get(new Sender(batch.producer(), batch.attempt()));
  }

  public void remember(Batch batch, CompletableFuture<PushResponse> answer) {
    receipts.put(
        new Sender(batch.producer(), batch.attempt()), new Receipt(batch.sequence(), answer));
  }

  /** Retains the batch, and returns its position. */
  public long append(Batch batch, long now) {
    if (tail.isEmpty()) {
      tailSince = now;
    }
    batch.bytes().retain();
    tail.add(batch);
    tailBytes += batch.blockBytes();
    length += batch.blockBytes();
    return ++last;
  }

  /** Turns the tail, which must not be empty, into a segment that has yet to be regrouped. */
  public HeldSegment cut(long serial, long now) {
    Interval interval = Ranges.interval(last - tail.size() + 1, last);
    HeldSegment segment = new HeldSegment(this, interval, serial, tailBytes, tail, now);
    tail = new ArrayList<>();
    tailBytes = 0;
    add(segment);
    return segment;
  }

  public void add(HeldSegment segment) {
    segments.put(segment.interval().getFirst(), segment);
  }

  public void remove(HeldSegment segment) {
    segments.remove(segment.interval().getFirst(), segment);
  }

  public void close() {
    open = false;
    receipts.clear();
  }

  public void hearPrimary() {
    missedSigns = 0;
  }

  /** Counts a round in which the primary was not heard, and returns how many came in a row. */
  public int missSign() {
    return ++missedSigns;
  }

  /** Notes that a producer was sent on, and returns whether it is the first. */
  public boolean markRefused() {
    boolean first = !refused;
    refused = true;
    return first;
  }

  public void stopFollowing() {
    follows = false;
  }

  /** Notes that the store holds an interval, and returns whether the watermark rose. */
  public boolean markStored(Interval interval) {
    long before = watermark;
    storedEarly.merge(interval.getFirst(), interval.getLast(), Math::max);
    while (!storedEarly.isEmpty() && storedEarly.firstKey() <= watermark + 1) {
      watermark = Math.max(watermark, storedEarly.pollFirstEntry().getValue());
    }
    return watermark > before;
  }
}
