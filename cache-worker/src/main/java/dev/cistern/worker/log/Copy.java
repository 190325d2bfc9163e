package dev.cistern.worker.log;

import dev.cistern.core.segment.IndexCache;
import dev.cistern.core.segment.MemoryBytes;
import dev.cistern.core.segment.Segment;
import dev.cistern.core.segment.SegmentIndex;
import dev.cistern.worker.disk.SegmentFile;
import java.io.IOException;

/** One of a worker's own copies of a segment. */
public sealed interface Copy {
  HeldSegment of();

  /** May block, for a file whose index is not in the cache. */
  Segment open(IndexCache<SegmentFile> indexes) throws IOException;

  void release();

  /** In the buffer pool. */
  record InMemory(HeldSegment of, SegmentIndex index, MemoryBytes bytes) implements Copy {
    @Override
    public Segment open(IndexCache<SegmentFile> indexes) {
      return new Segment(index, bytes);
    }

    @Override
    public void release() {
      bytes.release();
    }
  }

  /** In a file. */
  record OnDisk(HeldSegment of, SegmentFile file) implements Copy {
    @Override
    public Segment open(IndexCache<SegmentFile> indexes) throws IOException {
      return new Segment(indexes.get(file, file::readIndex), file);
    }

    @Override
    public void release() {
      file.release();
    }
  }
}
