package dev.cistern.flink.task;

import dev.cistern.flink.descriptor.CisternDescriptor;
import dev.cistern.flink.shim.ConsumedOutput;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.runtime.jobgraph.IntermediateResultPartitionID;
import org.apache.flink.runtime.shuffle.ShuffleDescriptor;

/**
 * The attempts that a gate reads. A consumer that is deployed together with its producers hears of
 * each only when it has finished. Thread-safe.
 */
final class Producers {
  private final List<ConsumedOutput> consumed;
  private final Slice.Channel[] channels;
  private final Map<IntermediateResultPartitionID, Integer> unknown = new HashMap<>();
  private final CompletableFuture<List<Slice>> slices = new CompletableFuture<>();

  Producers(List<ConsumedOutput> consumed) {
    this.consumed = consumed;
    this.channels = new Slice.Channel[consumed.size()];
    for (int i = 0; i < channels.length; i++) {
      ShuffleDescriptor output = consumed.get(i).output();
      if (output.isUnknown()) {
        unknown.put(output.getResultPartitionID().getPartitionId(), i);
      } else {
        set(i, (CisternDescriptor) output);
      }
    }
    if (unknown.isEmpty()) {
      complete();
    }
  }

  /** Completes when every producer is known. */
  CompletableFuture<List<Slice>> slices() {
    return slices;
  }

  /** Ignores an output that is already known, or that this gate does not read. */
  void learn(CisternDescriptor output) {
    synchronized (this) {
      Integer index = unknown.remove(output.id().getPartitionId());
      if (index == null) {
        return;
      }
      set(index, output);
      if (!unknown.isEmpty()) {
        return;
      }
    }
    complete();
  }

  private void set(int index, CisternDescriptor output) {
    channels[index] = new Slice.Channel(index, output, consumed.get(index).subpartitions());
  }

  private void complete() {
    slices.complete(Slice.allOf(Arrays.asList(channels)));
  }
}
