package dev.cistern.console.view;

import dev.cistern.core.model.Ids;
import dev.cistern.core.wire.ShuffleKey;
import dev.cistern.core.wire.ShuffleUsage;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * One shuffle, summed over the workers that answered.
 *
 * @param largestPartition null until a segment is sealed
 * @param skew the largest partition's size over the mean size
 */
public record ShuffleView(
    String application,
    String applicationName,
    long shuffle,
    long incarnation,
    long slots,
    long bytes,
    long memoryBytes,
    long diskBytes,
    long storedBytes,
    int partitions,
    @Nullable Integer largestPartition,
    long largestPartitionBytes,
    double skew,
    long storeWrites,
    long storeReads) {
  static ShuffleView of(ShuffleKey key, String applicationName, List<ShuffleUsage> parts) {
    // A partition that was split lies on several workers.
    Map<Integer, Long> sizes = new HashMap<>();
    for (ShuffleUsage part : parts) {
      part.getLargestPartitionsMap().forEach((id, bytes) -> sizes.merge(id, bytes, Long::sum));
    }
    Optional<Map.Entry<Integer, Long>> largest =
        sizes.entrySet().stream().max(Map.Entry.comparingByValue());
    long largestBytes = largest.map(Map.Entry::getValue).orElse(0L);
    int partitions = parts.stream().mapToInt(ShuffleUsage::getPartitions).max().orElse(0);
    long sealed = sum(parts, ShuffleUsage::getSealedBytes);
    return new ShuffleView(
        Ids.text(key.getApplication()),
        applicationName,
        Integer.toUnsignedLong(key.getShuffle()),
        Integer.toUnsignedLong(key.getIncarnation()),
        sum(parts, ShuffleUsage::getSlots),
        sum(parts, ShuffleUsage::getBytes),
        sum(parts, ShuffleUsage::getMemoryBytes),
        sum(parts, ShuffleUsage::getDiskBytes),
        sum(parts, ShuffleUsage::getStoredBytes),
        partitions,
        largest.map(Map.Entry::getKey).orElse(null),
        largestBytes,
        sealed == 0 ? 0 : (double) largestBytes * partitions / sealed,
        sum(parts, ShuffleUsage::getStoreWrites),
        sum(parts, ShuffleUsage::getStoreReads));
  }

  private static long sum(List<ShuffleUsage> parts, ToLongFunction<ShuffleUsage> figure) {
    return parts.stream().mapToLong(figure).sum();
  }
}
