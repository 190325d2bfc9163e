package dev.cistern.client.read;

import dev.cistern.core.format.Blocks;
import dev.cistern.core.model.CisternException;
import dev.cistern.core.model.Ranges;
import dev.cistern.core.wire.ErrorCode;
import dev.cistern.core.wire.Interval;
import dev.cistern.core.wire.Page;
import dev.cistern.core.wire.ReadCursor;
import dev.cistern.core.wire.ReadRequest;
import java.nio.ByteBuffer;

/** Checks that a page is whole and intact, before any of it is used. */
final class PageProof {
  private PageProof() {}

  /** Returns where the read stands after the page, or throws {@code CORRUPT}. */
  static ReadCursor check(ReadRequest request, Page page, ByteBuffer body) {
    int salt = Blocks.salt(request.getSlot().getShuffle());
    int blocks = 0;
    int digest = 0;
    for (int at = 0; at < body.limit(); blocks++) {
      int size = Blocks.verify(body, at, body.limit(), salt);
      require(
          Ranges.contains(request.getPartitions(), Blocks.partition(body, at))
              && Ranges.contains(request.getProducers(), Blocks.producer(body, at)),
          "holds a block that was not asked for");
      digest += Blocks.digest(body, at);
      at += size;
    }
    require(
        blocks == page.getBlocks() && digest == page.getDigest(),
        "does not hold the blocks that its segments' indexes list");
    return cursorAfter(request.getCursor().getPosition(), page);
  }

  private static ReadCursor cursorAfter(long start, Page page) {
    require(page.getSegmentsCount() > 0, "names no segment");
    long position = start;
    ReadCursor.Builder inLast = ReadCursor.newBuilder().setEntry(page.getNextEntry());
    for (Interval segment : page.getSegmentsList()) {
      require(Ranges.covers(segment, position), "skips position " + position);
      inLast.setPosition(position).setSegment(segment);
      position = segment.getLast() + 1;
    }
    return page.getNextEntry() == 0 ? at(position) : inLast.build();
  }

  static ReadCursor at(long position) {
    return ReadCursor.newBuilder().setPosition(position).build();
  }

  private static void require(boolean holds, String finding) {
    if (!holds) {
      throw new CisternException(ErrorCode.CORRUPT, "A page " + finding);
    }
  }
}
