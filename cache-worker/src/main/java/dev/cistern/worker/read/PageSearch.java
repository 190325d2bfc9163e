package dev.cistern.worker.read;

import dev.cistern.core.memory.BufferPool;
import dev.cistern.core.model.CisternException;
import dev.cistern.core.rpc.Answer;
import dev.cistern.core.segment.DamagedSegmentException;
import dev.cistern.core.segment.PageReader;
import dev.cistern.core.segment.Segment;
import dev.cistern.core.store.NoSuchObjectException;
import dev.cistern.core.wire.ErrorCode;
import dev.cistern.core.wire.Page;
import dev.cistern.core.wire.ReadRequest;
import dev.cistern.worker.log.Copy;
import dev.cistern.worker.log.HeldSegment;
import dev.cistern.worker.log.Slot;
import dev.cistern.worker.tier.Holdings;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads one page from the fastest copies, and goes on to the next when one fails. */
final class PageSearch {
  private static final Logger LOG = LoggerFactory.getLogger(PageSearch.class);

  private final ReadRequest request;
  private final @Nullable Slot slot;
  private final Holdings holdings;
  private final StoreCopies store;
  private final BufferPool pool;
  private final List<Copy> borrowed = new ArrayList<>();
  private final Set<Copy> failed = new HashSet<>();
  // The copy being read, or null if it is the store's.
  private @Nullable Copy current;
  private boolean refreshed;

  PageSearch(
      ReadRequest request,
      @Nullable Slot slot,
      Holdings holdings,
      StoreCopies store,
      BufferPool pool) {
    this.request = request;
    this.slot = slot;
    this.holdings = holdings;
    this.store = store;
    this.pool = pool;
  }

  /** Never blocks. Gives null if the page does not start in memory, or finds damage there. */
  @Nullable Answer<Page> fromMemory() {
    if (request.getVerify() || inMemory(request.getCursor().getPosition()) == null) {
      releaseBorrowed();
      return null;
    }
    try {
      return PageReader.read(request, this::inMemory, pool);
    } catch (IOException | CisternException e) {
      return null;
    } finally {
      releaseBorrowed();
    }
  }

  /** Blocks on disks alone. Gives null if no copy here holds the start of the page. */
  @Nullable Answer<Page> fromDisks() {
    try {
      return read(this::here);
    } catch (CisternException e) {
      if (e.code() == ErrorCode.MISSING) {
        return null;
      }
      throw e;
    }
  }

  /** Blocks. */
  Answer<Page> fromAnywhere() {
    return read(this::anywhere);
  }

  private Answer<Page> read(PageReader.Finder finder) {
    while (true) {
      try {
        return PageReader.read(request, finder, pool);
      } catch (IOException | DamagedSegmentException e) {
        if (current == null) {
          blameStore(e);
        } else {
          failed.add(current);
          holdings.blame(current, e);
        }
      } finally {
        releaseBorrowed();
      }
    }
  }

  private void blameStore(Exception error) {
    boolean doubtful = error instanceof NoSuchObjectException || !(error instanceof IOException);
    if (doubtful && !refreshed) {
      refreshed = true;
      store.refresh(request.getSlot());
    } else if (error instanceof DamagedSegmentException damage) {
      LOG.warn("In the store: {}", damage.getMessage());
      store.markDamaged(request.getSlot(), damage.interval());
    } else {
      throw Reads.storeFailed(error);
    }
  }

  private @Nullable Segment inMemory(long position) {
    return borrow(position) instanceof Copy.InMemory copy ? copy.open(holdings.indexes()) : null;
  }

  private @Nullable Segment here(long position) throws IOException {
    current = borrow(position);
    return current == null ? null : current.open(holdings.indexes());
  }

  private @Nullable Segment anywhere(long position) throws IOException {
    Segment own = here(position);
    return own == null ? store.covering(request, position, next -> held(next) != null) : own;
  }

  private @Nullable Copy borrow(long position) {
    HeldSegment segment = held(position);
    Copy copy = segment == null ? null : segment.borrow();
    if (copy == null) {
      return null;
    }
    borrowed.add(copy);
    holdings.countRead(copy);
    return failed.contains(copy) ? null : copy;
  }

  private @Nullable HeldSegment held(long position) {
    return slot == null ? null : slot.covering(position);
  }

  private void releaseBorrowed() {
    borrowed.forEach(Copy::release);
    borrowed.clear();
  }
}
