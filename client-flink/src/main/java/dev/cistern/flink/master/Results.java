package dev.cistern.flink.master;

import dev.cistern.client.Application;
import dev.cistern.flink.descriptor.CisternDescriptor;
import dev.cistern.flink.descriptor.Layout;
import dev.cistern.flink.descriptor.Shuffle;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.flink.api.common.JobID;
import org.apache.flink.runtime.io.network.partition.ResultPartitionID;
import org.apache.flink.runtime.jobgraph.IntermediateDataSetID;
import org.apache.flink.runtime.shuffle.PartitionDescriptor;

/**
 * The blocking results in one application. Attempts share a shuffle's segments, so it lives until
 * the last of them is released. For one thread.
 */
final class Results {
  private final Application application;
  private final Map<Integer, Result> byShuffle = new HashMap<>();
  private final Map<Name, Result> open = new HashMap<>();
  private int nextShuffle;

  private record Name(JobID job, IntermediateDataSetID result) {}

  private static final class Result {
    final Name name;
    final Shuffle shuffle;
    final Map<Long, ResultPartitionID> attempts = new HashMap<>();
    long nextAttempt;

    Result(Name name, Shuffle shuffle) {
      this.name = name;
      this.shuffle = shuffle;
    }
  }

  Results(Application application) {
    this.application = application;
  }

  Application application() {
    return application;
  }

  boolean isEmpty() {
    return byShuffle.isEmpty();
  }

  CisternDescriptor register(JobID job, PartitionDescriptor output, ResultPartitionID id) {
    Name name = new Name(job, output.getResultId());
    Result result = open.get(name);
    // A rescaled job keeps its results' ids but changes their shape.
    if (result == null || !result.shuffle.layout().holds(output)) {
      result = new Result(name, new Shuffle(application.handle(), nextShuffle, Layout.of(output)));
      byShuffle.put(nextShuffle, result);
      open.put(name, result);
      nextShuffle = Math.incrementExact(nextShuffle);
    }
    long attempt = result.nextAttempt++;
    result.attempts.put(attempt, id);
    return new CisternDescriptor(id, result.shuffle, attempt, output.getNumberOfSubpartitions());
  }

  /** Harmless if the output is already released, or belongs to an earlier application. */
  void release(CisternDescriptor output) {
    Result result = byShuffle.get(output.shuffle().id());
    if (result != null && result.attempts.remove(output.attempt(), output.id())) {
      retireIfUnused(result);
    }
  }

  void releaseAllOf(JobID job) {
    take(result -> result.name.job().equals(job) ? result.attempts.keySet() : List.of());
  }

  /** Releases the outputs that were whole and no longer are, and returns them by job. */
  Map<JobID, List<ResultPartitionID>> takeLost() {
    return take(result -> application.lostAttempts(result.shuffle.id()));
  }

  Map<JobID, List<ResultPartitionID>> takeAll() {
    return take(result -> result.attempts.keySet());
  }

  private Map<JobID, List<ResultPartitionID>> take(Function<Result, Collection<Long>> chosen) {
    Map<JobID, List<ResultPartitionID>> taken = new HashMap<>();
    for (Result result : List.copyOf(byShuffle.values())) {
      for (long attempt : List.copyOf(chosen.apply(result))) {
        ResultPartitionID id = result.attempts.remove(attempt);
        if (id != null) {
          taken.computeIfAbsent(result.name.job(), job -> new ArrayList<>()).add(id);
        }
      }
      retireIfUnused(result);
    }
    return taken;
  }

  private void retireIfUnused(Result result) {
    if (result.attempts.isEmpty()) {
      byShuffle.remove(result.shuffle.id());
      open.remove(result.name, result);
      application.retire(result.shuffle.id());
    }
  }
}
