package dev.cistern.worker.read;

import com.github.benmanes.caffeine.cache.Caffeine;
import dev.cistern.core.memory.SharedLoads;
import dev.cistern.core.segment.Segment;
import dev.cistern.core.segment.SegmentBytes;
import dev.cistern.core.segment.SegmentIndex;
import dev.cistern.core.segment.StoreCatalog;
import dev.cistern.core.segment.StoredSegment;
import dev.cistern.core.wire.SlotId;
import dev.cistern.worker.runtime.Context;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;

/**
 * Reads the store in chunks that neighbouring consumers share. A chunk goes once as many bytes have
 * been read from it as it holds, which for most shuffles is when nobody wants it again.
 */
final class Chunks {
  private static final int LARGEST = 4 << 20;
  private static final int SMALLEST = 256 << 10;
  // Consumers move through all of a slot's segments at once, and need a few chunks of each.
  private static final int CHUNKS_PER_SEGMENT = 4;
  private static final int MAX_READS_AHEAD = 8;
  private static final int MAX_OPEN_SEGMENTS = 100_000;
  private static final Duration IDLE = Duration.ofSeconds(60);

  private final Context context;
  private final StoreCatalog catalog;
  private final Executor lane;
  private final long budget;
  private final SharedLoads<Key, Chunk> chunks;
  private final SharedLoads<StoredSegment, Chunked> opened;
  private final AtomicInteger readsAhead = new AtomicInteger();
  private final LongAdder fetched = new LongAdder();

  private record Key(StoredSegment segment, long offset, int size) {}

  private record Chunk(ByteBuffer bytes, AtomicInteger unread) {}

  Chunks(Context context, StoreCatalog catalog, Executor lane) {
    this.lane = lane;
    this.context = context;
    this.catalog = catalog;
    this.budget = context.limits().readThrough();
    this.chunks =
        new SharedLoads<>(
            expiring()
                .maximumWeight(budget)
                .<Key, Chunk>weigher((key, chunk) -> chunk.bytes().capacity()));
    this.opened =
        new SharedLoads<>(
            expiring()
                .maximumWeight(MAX_OPEN_SEGMENTS)
                .<StoredSegment, Chunked>weigher((segment, chunked) -> 1));
  }

  /** May block. With {@code fresh}, nothing that is read comes from the cache. */
  Segment open(StoredSegment stored, boolean fresh) throws IOException {
    SegmentIndex index = catalog.index(stored);
    context.tally().storeReads.increment();
    if (fresh) {
      forget(stored);
      return new Segment(index, (offset, into) -> fetch(stored, offset, into));
    }
    return new Segment(index, chunked(stored, index));
  }

  /** Starts to load what a read of this partition will need first. */
  void prepare(StoredSegment stored, int partition) {
    if (opened.cache().getIfPresent(stored) == null) {
      ahead(
          () -> {
            SegmentIndex index = catalog.index(stored);
            return chunked(stored, index).preload(index.offsetOf(partition));
          });
    }
  }

  void forget(SlotId slot) {
    catalog.listed(slot).forEach(this::forget);
  }

  void tick() {
    chunks.cache().cleanUp();
    opened.cache().cleanUp();
  }

  long fetchedBytes() {
    return fetched.sum();
  }

  private void forget(StoredSegment stored) {
    Chunked chunked = opened.cache().asMap().remove(stored);
    if (chunked != null) {
      chunks.cache().invalidateAll(chunked.loaded);
    }
  }

  private Chunked chunked(StoredSegment stored, SegmentIndex index) throws IOException {
    return opened.get(
        stored,
        () -> {
          long segments =
              1 + Math.max(opened.cache().estimatedSize(), catalog.listed(stored.slot()).size());
          long size = Math.min(LARGEST, budget / CHUNKS_PER_SEGMENT / segments);
          return new Chunked(stored, index.dataLength(), (int) size);
        });
  }

  private void fetch(StoredSegment stored, long offset, ByteBuffer into) throws IOException {
    fetched.add(into.remaining());
    context.tally().chunkMisses.increment();
    context.tally().of(stored.slot().getShuffle()).countRead();
    stored.read(offset, into);
  }

  /** A failure is left for the read itself to meet. */
  private void ahead(SharedLoads.Load<?> load) {
    if (readsAhead.incrementAndGet() > MAX_READS_AHEAD) {
      readsAhead.decrementAndGet();
      return;
    }
    context.work(
        lane, load, done -> readsAhead.decrementAndGet(), error -> readsAhead.decrementAndGet());
  }

  private Caffeine<Object, Object> expiring() {
    return Caffeine.newBuilder().ticker(context::now).expireAfterAccess(IDLE);
  }

  /** One stored segment. If too many are open for chunks to pay, it reads just what is asked. */
  private final class Chunked implements SegmentBytes {
    private final StoredSegment stored;
    private final long length;
    private final int size;
    private final Set<Key> loaded = ConcurrentHashMap.newKeySet();

    Chunked(StoredSegment stored, long length, int size) {
      this.stored = stored;
      this.length = length;
      this.size = size;
    }

    @Override
    public void read(long offset, ByteBuffer into) throws IOException {
      if (size < SMALLEST) {
        fetch(stored, offset, into);
        return;
      }
      long at = offset;
      while (into.hasRemaining()) {
        Key key = keyAt(at);
        if (chunks.cache().asMap().containsKey(key)) {
          context.tally().chunkHits.increment();
        }
        Chunk chunk = load(key);
        int start = (int) (at - key.offset());
        int count = Math.min(into.remaining(), key.size() - start);
        into.put(chunk.bytes().slice(start, count));
        at += count;
        if (chunk.unread().addAndGet(-count) <= 0) {
          chunks.cache().invalidate(key);
        }
      }
      long soon = at + size / 2;
      if (isNew(soon)) {
        ahead(() -> preload(soon));
      }
    }

    boolean preload(long offset) throws IOException {
      boolean wanted = isNew(offset);
      if (wanted) {
        load(keyAt(offset));
      }
      return wanted;
    }

    private boolean isNew(long offset) {
      return size >= SMALLEST && offset < length && !loaded.contains(keyAt(offset));
    }

    private Chunk load(Key key) throws IOException {
      loaded.add(key);
      return chunks.get(
          key,
          () -> {
            ByteBuffer bytes = ByteBuffer.allocate(key.size());
            fetch(stored, key.offset(), bytes);
            return new Chunk(bytes, new AtomicInteger(key.size()));
          });
    }

    private Key keyAt(long offset) {
      long start = offset - offset % size;
      return new Key(stored, start, (int) Math.min(size, length - start));
    }
  }
}
