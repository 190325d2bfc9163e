package dev.cistern.cli.store;

import static java.util.Comparator.comparingLong;

import dev.cistern.cli.admin.Table;
import dev.cistern.console.view.Sizes;
import dev.cistern.core.memory.BufferPool;
import dev.cistern.core.model.Ids;
import dev.cistern.core.model.Ranges;
import dev.cistern.core.segment.DamagedSegmentException;
import dev.cistern.core.segment.PageReader;
import dev.cistern.core.segment.Segment;
import dev.cistern.core.segment.SegmentBytes;
import dev.cistern.core.segment.SegmentIndex;
import dev.cistern.core.segment.SegmentIndex.Part;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a segment's index says, and whether its blocks agree.
 *
 * @param damage null if every block passed its checks
 */
record SegmentReport(
    String slot,
    String positions,
    long bytes,
    long blocks,
    @Nullable String damage,
    List<Part> partitions) {
  private static final int SHOWN_PARTITIONS = 10;

  static SegmentReport read(SegmentBytes bytes, long length) throws IOException {
    SegmentIndex index = SegmentIndex.identify(bytes, length);
    String damage = null;
    try (BufferPool pool = new BufferPool(16 << 20)) {
      PageReader.verify(new Segment(index, bytes), pool);
    } catch (DamagedSegmentException e) {
      damage = e.getMessage();
    }
    List<Part> partitions = new ArrayList<>();
    index.forEachPartition(partitions::add);
    return new SegmentReport(
        Ids.text(index.slot()),
        Ranges.text(index.interval()),
        length,
        partitions.stream().mapToLong(Part::blocks).sum(),
        damage,
        partitions);
  }

  String format() {
    Table largest = new Table("PARTITION", "SIZE", "BLOCKS", "PRODUCERS");
    partitions.stream()
        .sorted(comparingLong(Part::bytes).reversed())
        .limit(SHOWN_PARTITIONS)
        .forEach(
            part ->
                largest.add(
                    Integer.toString(part.partition()),
                    Sizes.text(part.bytes()),
                    Long.toString(part.blocks()),
                    part.firstProducer() + "-" + part.lastProducer()));
    return """
    Slot:       %s
    Positions:  %s
    Size:       %s, in %d blocks of %d partitions
    Checksums:  %s

    The largest partitions:
    %s\
    """
        .formatted(
            slot,
            positions,
            Sizes.text(bytes),
            blocks,
            partitions.size(),
            damage == null ? "all pass" : "FAILED",
            largest.format());
  }
}
