package dev.cistern.benchmarks.driver;

import org.apache.spark.TaskFailedReason;
import org.apache.spark.TaskKilled;
import org.apache.spark.executor.TaskMetrics;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerStageCompleted;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.scheduler.StageInfo;

/** Adds up what Spark reports about the stages of one run. */
final class StageTotals extends SparkListener {
  private long bytesWritten;
  private long readMillis;
  private int failedTasks;

  @Override
  public synchronized void onStageCompleted(SparkListenerStageCompleted event) {
    StageInfo stage = event.stageInfo();
    TaskMetrics metrics = stage.taskMetrics();
    if (metrics == null || stage.submissionTime().isEmpty()) {
      return;
    }
    bytesWritten += metrics.shuffleWriteMetrics().bytesWritten();
    if (stage.shuffleDepId().isEmpty() && stage.parentIds().nonEmpty()) {
      readMillis += (Long) stage.completionTime().get() - (Long) stage.submissionTime().get();
    }
  }

  @Override
  public synchronized void onTaskEnd(SparkListenerTaskEnd event) {
    // AQE kills the tasks of stages that it no longer needs.
    if (event.reason() instanceof TaskFailedReason && !(event.reason() instanceof TaskKilled)) {
      failedTasks++;
    }
  }

  synchronized long bytesWritten() {
    return bytesWritten;
  }

  synchronized double readSeconds() {
    return readMillis / 1e3;
  }

  synchronized int failedTasks() {
    return failedTasks;
  }
}
