package dev.cistern.flink.shim;

import dev.cistern.core.model.Ranges;
import dev.cistern.core.wire.Range;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.apache.flink.runtime.deployment.InputGateDeploymentDescriptor;
import org.apache.flink.runtime.executiongraph.IndexRange;
import org.apache.flink.runtime.shuffle.ShuffleDescriptor;
import org.apache.flink.runtime.util.EnvironmentInformation;

/** What one channel of a gate reads: some subpartitions of one producer's output. */
public record ConsumedOutput(ShuffleDescriptor output, Range subpartitions) {
  private static final boolean IS_FLINK_1 = EnvironmentInformation.getVersion().startsWith("1.");

  /** The gate's channels, in the order in which Flink numbers them. */
  public static List<ConsumedOutput> allOf(InputGateDeploymentDescriptor gate) {
    ShuffleDescriptor[] outputs = gate.getShuffleDescriptors();
    List<ConsumedOutput> channels = new ArrayList<>();
    if (IS_FLINK_1) {
      Range subpartitions = range(gate.getConsumedSubpartitionIndexRange());
      for (ShuffleDescriptor output : outputs) {
        channels.add(new ConsumedOutput(output, subpartitions));
      }
      return channels;
    }
    // Flink 2 splits skewed input: a gate reads some producers, and not the same part of each.
    try {
      Method producers = gate.getClass().getMethod("getConsumedShuffleDescriptorRanges");
      Method subpartitions = gate.getClass().getMethod("getConsumedSubpartitionRange", int.class);
      for (Object consumed : (Collection<?>) producers.invoke(gate)) {
        Range indexes = range(consumed);
        for (int i = indexes.getStart(); i < indexes.getEnd(); i++) {
          channels.add(new ConsumedOutput(outputs[i], range(subpartitions.invoke(gate, i))));
        }
      }
      return channels;
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("Cannot tell what " + gate + " consumes", e);
    }
  }

  private static Range range(Object inclusive) {
    IndexRange range = (IndexRange) inclusive;
    return Ranges.of(range.getStartIndex(), range.getEndIndex() + 1);
  }
}
