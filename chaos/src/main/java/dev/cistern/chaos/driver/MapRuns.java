package dev.cistern.chaos.driver;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerStageSubmitted;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.scheduler.StageInfo;

/** Counts the runs of each map task, in the stages submitted since it was added. */
final class MapRuns extends SparkListener {
  private final Map<Integer, Integer> shuffleOfStage = new HashMap<>();
  private final Set<MapTask> ran = new HashSet<>();
  private final List<Integer> reruns = new ArrayList<>();
  private int failedTasks;

  private record MapTask(int shuffle, int index) {}

  @Override
  public synchronized void onStageSubmitted(SparkListenerStageSubmitted event) {
    StageInfo stage = event.stageInfo();
    if (stage.shuffleDepId().isDefined()) {
      shuffleOfStage.put(stage.stageId(), (Integer) stage.shuffleDepId().get());
    }
  }

  @Override
  public synchronized void onTaskEnd(SparkListenerTaskEnd event) {
    Integer shuffle = shuffleOfStage.get(event.stageId());
    int index = event.taskInfo().partitionId();
    if (shuffle != null && !ran.add(new MapTask(shuffle, index))) {
      reruns.add(index);
    }
    if (event.taskInfo().failed()) {
      failedTasks++;
    }
  }

  synchronized Set<Integer> shuffles() {
    return Set.copyOf(shuffleOfStage.values());
  }

  synchronized <T> Outcome<T> outcome(T answer) {
    return new Outcome<>(answer, ran.size(), List.copyOf(reruns), failedTasks);
  }
}
