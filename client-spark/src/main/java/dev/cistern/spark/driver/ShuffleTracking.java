package dev.cistern.spark.driver;

import java.util.function.IntPredicate;
import org.apache.spark.ExecutorAllocationManager;
import org.apache.spark.SparkContext;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerStageCompleted;
import org.apache.spark.scheduler.dynalloc.ExecutorMonitor;
import scala.Option;

/**
 * Where shuffle tracking is on, Spark keeps every executor that ran a map task. This tells it, as
 * each map stage ends, that those executors hold nothing.
 */
final class ShuffleTracking extends SparkListener {
  private final IntPredicate isOnExecutors;
  private final ExecutorMonitor monitor;

  private ShuffleTracking(IntPredicate isOnExecutors, ExecutorMonitor monitor) {
    this.isOnExecutors = isOnExecutors;
    this.monitor = monitor;
  }

  static void limitTo(IntPredicate isOnExecutors, SparkContext context) {
    Option<ExecutorAllocationManager> allocation = context.executorAllocationManager();
    if (allocation.isDefined()
        && context.conf().getBoolean("spark.dynamicAllocation.shuffleTracking.enabled", true)) {
      context.addSparkListener(
          new ShuffleTracking(isOnExecutors, allocation.get().executorMonitor()));
    }
  }

  @Override
  public void onStageCompleted(SparkListenerStageCompleted event) {
    Option<Object> written = event.stageInfo().shuffleDepId();
    if (written.isDefined() && written.get() instanceof Integer id && !isOnExecutors.test(id)) {
      monitor.shuffleCleaned(id);
    }
  }
}
