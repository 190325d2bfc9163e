package dev.cistern.suites.support;

import dev.cistern.it.support.Spark;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeoutException;
import java.util.function.ToLongFunction;
import org.apache.spark.SparkContext;
import org.apache.spark.executor.TaskMetrics;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerTaskEnd;

/** The task metrics of some jobs, which are what Spark's UI adds up. */
public record Traffic(List<TaskMetrics> tasks, List<String> localities) {
  public static Traffic of(Spark spark, Runnable jobs) throws TimeoutException {
    SparkContext context = spark.sql().sparkContext();
    Traffic traffic = new Traffic(new CopyOnWriteArrayList<>(), new CopyOnWriteArrayList<>());
    SparkListener listener =
        new SparkListener() {
          @Override
          public void onTaskEnd(SparkListenerTaskEnd end) {
            traffic.tasks.add(end.taskMetrics());
            traffic.localities.add(end.taskInfo().taskLocality().toString());
          }
        };
    context.listenerBus().waitUntilEmpty();
    context.addSparkListener(listener);
    jobs.run();
    context.listenerBus().waitUntilEmpty();
    context.removeSparkListener(listener);
    return traffic;
  }

  public long sum(ToLongFunction<TaskMetrics> metric) {
    return tasks.stream().mapToLong(metric).sum();
  }

  public long bytesWritten() {
    return sum(task -> task.shuffleWriteMetrics().bytesWritten());
  }

  public long bytesRead() {
    return sum(task -> task.shuffleReadMetrics().remoteBytesRead());
  }

  public long readers() {
    return sum(task -> Long.signum(task.shuffleReadMetrics().recordsRead()));
  }
}
