package dev.cistern.core.segment;

import dev.cistern.core.format.Blocks;
import dev.cistern.core.memory.BufferPool;
import dev.cistern.core.model.CisternException;
import dev.cistern.core.model.Ids;
import dev.cistern.core.model.Ranges;
import dev.cistern.core.rpc.Answer;
import dev.cistern.core.rpc.Body;
import dev.cistern.core.wire.ErrorCode;
import dev.cistern.core.wire.Page;
import dev.cistern.core.wire.Range;
import dev.cistern.core.wire.ReadCursor;
import dev.cistern.core.wire.ReadRequest;
import io.netty.buffer.ByteBuf;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Answers a read request from a slot's segments, wherever their bytes are. */
public final class PageReader {
  public static final int MAX_PAGE_BYTES = 16 << 20;

  private static final int MAX_SEGMENTS = 1024;
  private static final int MAX_SCANNED_BYTES = 64 << 20;
  private static final int MAX_SPAN_BYTES = 4 << 20;
  // Reading through a gap this small is cheaper than another request to a disk or a store.
  private static final int MAX_GAP_BYTES = 256 << 10;

  /** The segments of one slot. */
  public interface Finder {
    /** A segment that holds the position and stays usable during the read, or null. May block. */
    @Nullable Segment covering(long position) throws IOException;
  }

  private final ReadRequest request;
  private final Range producers;
  private final BufferPool pool;
  private final int pageBytes;
  private final Body body = new Body();
  private int blocks;
  private int digest;
  private long scanned;

  private PageReader(ReadRequest request, BufferPool pool) {
    this.request = request;
    this.producers = request.getProducers();
    this.pool = pool;
    this.pageBytes = Math.max(1, Math.min(request.getPageBytes(), MAX_PAGE_BYTES));
  }

  /**
   * Reads one page. The caller owns its body.
   *
   * @throws CisternException {@code MISSING} if no segment holds the cursor's position
   * @throws DamagedSegmentException if the copy that the finder gave last is damaged
   */
  public static Answer<Page> read(ReadRequest request, Finder finder, BufferPool pool)
      throws IOException {
    PageReader reader = new PageReader(request, pool);
    try {
      return new Answer<>(reader.fill(finder), reader.body);
    } catch (IOException | RuntimeException | Error e) {
      reader.body.release();
      throw e;
    }
  }

  /** Reads every block of a copy, and throws {@link DamagedSegmentException} if any is wrong. */
  public static void verify(Segment segment, BufferPool pool) throws IOException {
    ReadRequest all = ReadRequest.newBuilder().setVerify(true).build();
    PageReader reader = new PageReader(all, pool);
    SegmentIndex index = segment.index();
    for (int entry = 0; entry < index.entries(); ) {
      int end = entry + 1;
      while (end < index.entries() && span(index, entry, end + 1) <= MAX_SPAN_BYTES) {
        end++;
      }
      reader.scan(segment, entry, end, true);
      entry = end;
    }
  }

  private Page fill(Finder finder) throws IOException {
    Page.Builder page = Page.newBuilder();
    ReadCursor cursor = request.getCursor();
    long position = cursor.getPosition();
    do {
      Segment segment = finder.covering(position);
      if (segment == null) {
        break;
      }
      SegmentIndex index = segment.index();
      boolean resumes = cursor.getSegment().equals(index.interval());
      page.addSegments(index.interval());
      page.setNextEntry(add(segment, resumes ? cursor.getEntry() : 0));
      position = index.interval().getLast() + 1;
    } while (position <= request.getHigh() && !isFull() && page.getSegmentsCount() < MAX_SEGMENTS);
    if (page.getSegmentsCount() == 0) {
      throw new CisternException(
          ErrorCode.MISSING,
          "No segment holds position " + position + " of slot " + Ids.text(request.getSlot()));
    }
    return page.setBlocks(blocks).setDigest(digest).build();
  }

  /** Returns the entry to go on from, or 0 once the segment is finished. */
  private int add(Segment segment, int resumeAt) throws IOException {
    SegmentIndex index = segment.index();
    int limit = index.firstEntryFrom(request.getPartitions().getEnd());
    int entry = Math.max(resumeAt, index.firstEntryFrom(request.getPartitions().getStart()));
    while (entry < limit) {
      if (isFull()) {
        return entry;
      }
      if (!isWanted(index, entry)) {
        entry++;
      } else if (canLend(index, entry)) {
        entry = lendFrom(segment, entry, limit);
      } else {
        entry = scanFrom(segment, entry, limit);
      }
    }
    return 0;
  }

  private int lendFrom(Segment segment, int first, int limit) throws IOException {
    SegmentIndex index = segment.index();
    int room = pageBytes - body.length();
    int end = first;
    do {
      blocks += index.blocks(end);
      digest += index.digest(end);
      end++;
    } while (end < limit && canLend(index, end) && span(index, first, end) < room);
    try {
      segment.bytes().lend(index.offset(first), (int) span(index, first, end), body, pool);
    } catch (EOFException e) {
      throw damaged(index, "it ends early");
    }
    return end;
  }

  private int scanFrom(Segment segment, int first, int limit) throws IOException {
    SegmentIndex index = segment.index();
    int room = Math.min(MAX_SPAN_BYTES, pageBytes - body.length());
    int end = first + 1;
    for (int next = end; next < limit && span(index, first, next) < room; next++) {
      if (canLend(index, next) || span(index, end, next) > MAX_GAP_BYTES) {
        break;
      }
      if (isWanted(index, next)) {
        end = next + 1;
      }
    }
    scan(segment, first, end, false);
    return end;
  }

  /** Loads some entries, checks them against the index, and keeps the wanted producers' blocks. */
  private void scan(Segment segment, int first, int end, boolean checkUnwanted) throws IOException {
    SegmentIndex index = segment.index();
    int length = (int) span(index, first, end);
    scanned += length;
    ByteBuf loaded = pool.allocate(length).writerIndex(length);
    try {
      segment.bytes().read(index.offset(first), loaded.nioBuffer());
      ByteBuffer view = Blocks.view(loaded);
      int kept = 0;
      for (int entry = first; entry < end; entry++) {
        if (checkUnwanted || isWanted(index, entry)) {
          kept = compact(view, index, entry, (int) span(index, first, entry), kept);
        }
      }
      if (kept > length / 2) {
        body.add(loaded.retainedSlice(0, kept));
      } else if (kept > 0) {
        body.add(pool.allocate(kept).writeBytes(view.slice(0, kept)));
      }
    } catch (EOFException e) {
      throw damaged(index, "it ends early");
    } finally {
      loaded.release();
    }
  }

  /** Moves an entry's wanted blocks down to {@code keptBefore}, and returns their end. */
  private int compact(ByteBuffer view, SegmentIndex index, int entry, int start, int keptBefore) {
    int salt = request.getVerify() ? Blocks.salt(index.slot().getShuffle()) : 0;
    int end = start + (int) span(index, entry, entry + 1);
    int kept = keptBefore;
    int foundBlocks = 0;
    int foundDigest = 0;
    for (int at = start; at < end; foundBlocks++) {
      int size;
      try {
        size =
            request.getVerify()
                ? Blocks.verify(view, at, end, salt)
                : Blocks.checkedSize(view, at, end);
      } catch (CisternException e) {
        throw damaged(index, e.getMessage());
      }
      foundDigest += Blocks.digest(view, at);
      if (Ranges.contains(producers, Blocks.producer(view, at))) {
        blocks++;
        digest += Blocks.digest(view, at);
        if (kept != at) {
          view.put(kept, view, at, size);
        }
        kept += size;
      }
      at += size;
    }
    if (foundBlocks != index.blocks(entry) || foundDigest != index.digest(entry)) {
      throw damaged(index, "its blocks are not the ones in its index");
    }
    return kept;
  }

  private boolean isFull() {
    return body.length() >= pageBytes || scanned >= MAX_SCANNED_BYTES;
  }

  private boolean isWanted(SegmentIndex index, int entry) {
    return index.lastProducer(entry) >= producers.getStart()
        && index.firstProducer(entry) < producers.getEnd();
  }

  private boolean canLend(SegmentIndex index, int entry) {
    return !request.getVerify()
        && index.firstProducer(entry) >= producers.getStart()
        && index.lastProducer(entry) < producers.getEnd();
  }

  private static long span(SegmentIndex index, int from, int to) {
    return index.offset(to) - index.offset(from);
  }

  private static DamagedSegmentException damaged(SegmentIndex index, String finding) {
    return new DamagedSegmentException(index.slot(), index.interval(), finding);
  }
}
