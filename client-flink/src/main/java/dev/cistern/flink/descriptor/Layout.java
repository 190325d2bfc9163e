package dev.cistern.flink.descriptor;

import dev.cistern.core.model.Ranges;
import dev.cistern.core.wire.Range;
import java.io.Serializable;
import org.apache.flink.runtime.io.network.partition.ResultPartitionType;
import org.apache.flink.runtime.shuffle.PartitionDescriptor;

/**
 * How the subpartitions of one Flink result map to the partitions of a shuffle.
 *
 * @param width how many partitions one producer can write to
 */
public record Layout(Kind kind, int producers, int width) implements Serializable {
  /** The shapes of edge that differ in how they are stored. */
  public enum Kind {
    /** Producers share the partitions, so that a consumer's data lies together. */
    ALL_TO_ALL,
    /** Each producer has partitions of its own, or a forward edge would use only one worker. */
    POINTWISE,
    /** Each producer has one partition, which stands for all of its subpartitions. */
    BROADCAST
  }

  /** Cached results are blocking too, but Flink finds and frees those only on TaskManagers. */
  public static boolean suits(ResultPartitionType type) {
    return type == ResultPartitionType.BLOCKING;
  }

  public static Layout of(PartitionDescriptor output) {
    int producers = output.getTotalNumberOfPartitions();
    int subpartitions = output.getNumberOfSubpartitions();
    if (output.isBroadcast()) {
      return new Layout(Kind.BROADCAST, producers, 1);
    }
    // On a rescale edge, another producer may have one more consumer than this one.
    return output.isAllToAllDistribution()
        ? new Layout(Kind.ALL_TO_ALL, producers, subpartitions)
        : new Layout(Kind.POINTWISE, producers, subpartitions + 1);
  }

  /** Whether another producer's output fits into the same shuffle. */
  public boolean holds(PartitionDescriptor output) {
    Layout own = of(output);
    return own.kind == kind
        && own.producers == producers
        && (kind == Kind.BROADCAST || output.getNumberOfSubpartitions() <= width);
  }

  public int partitions() {
    return kind == Kind.ALL_TO_ALL ? width : Math.multiplyExact(producers, width);
  }

  /** The partition of the producer's subpartition 0. */
  public int firstPartition(int producer) {
    return kind == Kind.ALL_TO_ALL ? 0 : producer * width;
  }

  /** The partitions that hold some of a producer's subpartitions. */
  public Range partitions(int producer, Range subpartitions) {
    int first = firstPartition(producer);
    if (kind != Kind.BROADCAST) {
      return Ranges.of(first + subpartitions.getStart(), first + subpartitions.getEnd());
    }
    if (subpartitions.getEnd() - subpartitions.getStart() != 1) {
      throw new IllegalArgumentException("A consumer can read only one copy of a broadcast");
    }
    return Ranges.of(first, first + 1);
  }
}
