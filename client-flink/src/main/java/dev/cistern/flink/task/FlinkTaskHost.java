package dev.cistern.flink.task;

import dev.cistern.client.TaskHost;
import java.util.concurrent.Future;
import org.apache.flink.runtime.execution.CancelTaskException;
import org.apache.flink.runtime.metrics.TimerGauge;

/** A Flink task, as one of its writers or gates sees it. */
final class FlinkTaskHost implements TaskHost {
  private final MemoryBudget memory;
  private TimerGauge backPressure = new TimerGauge();
  private volatile boolean cancelled;

  FlinkTaskHost(MemoryBudget memory) {
    this.memory = memory;
  }

  /** Any thread may call this. */
  void cancel() {
    cancelled = true;
  }

  void showWaitsIn(TimerGauge gauge) {
    backPressure = gauge;
  }

  @Override
  public void checkCancelled() {
    if (cancelled) {
      throw new CancelTaskException("The task has failed or was cancelled");
    }
  }

  @Override
  public long acquire(long bytes) {
    return memory.acquire(bytes);
  }

  @Override
  public void release(long bytes) {
    memory.release(bytes);
  }

  @Override
  public <T> T await(Future<T> event) {
    backPressure.markStart();
    try {
      return TaskHost.super.await(event);
    } finally {
      backPressure.markEnd();
    }
  }
}
