package dev.cistern.spark.task;

import dev.cistern.client.TaskHost;
import java.util.function.LongSupplier;
import org.apache.spark.TaskContext;
import org.apache.spark.memory.MemoryConsumer;
import org.apache.spark.memory.MemoryMode;

/** Charges a writer's or a reader's buffers to its task, and tells it when the task is killed. */
final class SparkTaskHost extends MemoryConsumer implements TaskHost {
  private final TaskContext context;
  private final LongSupplier spill;
  private final Thread owner = Thread.currentThread();

  /**
   * Belongs to the calling thread.
   *
   * @param spill frees what it can and returns how many bytes; runs only in this thread
   */
  SparkTaskHost(TaskContext context, LongSupplier spill) {
    super(
        context.taskMemoryManager(),
        context.taskMemoryManager().pageSizeBytes(),
        MemoryMode.ON_HEAP);
    this.context = context;
    this.spill = spill;
  }

  @Override
  public void checkCancelled() {
    context.killTaskIfInterrupted();
  }

  @Override
  public long acquire(long bytes) {
    return acquireMemory(bytes);
  }

  @Override
  public void release(long bytes) {
    freeMemory(bytes);
  }

  @Override
  public long spill(long size, MemoryConsumer trigger) {
    // A task can have more threads, such as the one that feeds a Python worker.
    return Thread.currentThread().equals(owner) ? spill.getAsLong() : 0;
  }
}
