package dev.cistern.it.support;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerExecutorRemoved;
import org.apache.spark.scheduler.SparkListenerTaskEnd;

/** Every run of a task, as Spark's scheduler saw it. */
public final class TaskRuns extends SparkListener {
  private final List<SparkListenerTaskEnd> ends = new ArrayList<>();
  private int lostExecutors;

  @Override
  public synchronized void onTaskEnd(SparkListenerTaskEnd end) {
    ends.add(end);
  }

  @Override
  public synchronized void onExecutorRemoved(SparkListenerExecutorRemoved removed) {
    lostExecutors++;
  }

  /** The partition of each run of a map task. */
  public synchronized List<Integer> maps() {
    return ends.stream()
        .filter(end -> end.taskType().equals("ShuffleMapTask"))
        .map(end -> end.taskInfo().partitionId())
        .toList();
  }

  /** The partitions whose map task ran more than once, where there is a single shuffle. */
  public List<Integer> rerunMaps() {
    List<Integer> maps = maps();
    return maps.stream()
        .filter(map -> Collections.frequency(maps, map) > 1)
        .distinct()
        .sorted()
        .toList();
  }

  public synchronized List<String> failures() {
    return ends.stream()
        .filter(end -> end.taskInfo().failed())
        .map(end -> end.reason().toString())
        .toList();
  }

  synchronized int lostExecutors() {
    return lostExecutors;
  }
}
