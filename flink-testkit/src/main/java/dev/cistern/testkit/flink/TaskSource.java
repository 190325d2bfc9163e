package dev.cistern.testkit.flink;

import java.io.Serializable;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.api.connector.source.lib.NumberSequenceSource;
import org.apache.flink.api.connector.source.lib.NumberSequenceSource.NumberSequenceSplit;
import org.apache.flink.api.connector.source.lib.util.IteratorSourceEnumerator;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/**
 * A source in which each task makes its own rows. With splits, the tasks that run first would take
 * those of the others. It borrows Flink's simplest split type, and hands out none.
 */
public final class TaskSource<T>
    implements Source<T, NumberSequenceSplit, Collection<NumberSequenceSplit>> {
  private static final NumberSequenceSource SERIALIZERS = new NumberSequenceSource(0, 0);

  private final Rows<T> rows;

  /** Makes one task's rows, the same in every attempt. */
  public interface Rows<T> extends Serializable {
    Iterator<T> of(int task);
  }

  private TaskSource(Rows<T> rows) {
    this.rows = rows;
  }

  public static <T> SingleOutputStreamOperator<T> of(
      StreamExecutionEnvironment job, int tasks, TypeInformation<T> type, Rows<T> rows) {
    return job.fromSource(new TaskSource<>(rows), WatermarkStrategy.noWatermarks(), "rows", type)
        .setParallelism(tasks);
  }

  @Override
  public Boundedness getBoundedness() {
    return Boundedness.BOUNDED;
  }

  @Override
  public SourceReader<T, NumberSequenceSplit> createReader(SourceReaderContext context) {
    Iterator<T> own = rows.of(context.getIndexOfSubtask());
    return new SourceReader<>() {
      @Override
      public InputStatus pollNext(ReaderOutput<T> output) {
        if (!own.hasNext()) {
          return InputStatus.END_OF_INPUT;
        }
        output.collect(own.next());
        return InputStatus.MORE_AVAILABLE;
      }

      @Override
      public CompletableFuture<Void> isAvailable() {
        return CompletableFuture.completedFuture(null);
      }

      @Override
      public List<NumberSequenceSplit> snapshotState(long checkpoint) {
        return List.of();
      }

      @Override
      public void start() {}

      @Override
      public void addSplits(List<NumberSequenceSplit> splits) {}

      @Override
      public void notifyNoMoreSplits() {}

      @Override
      public void close() {}
    };
  }

  @Override
  public SplitEnumerator<NumberSequenceSplit, Collection<NumberSequenceSplit>> createEnumerator(
      SplitEnumeratorContext<NumberSequenceSplit> context) {
    return restoreEnumerator(context, List.of());
  }

  @Override
  public SplitEnumerator<NumberSequenceSplit, Collection<NumberSequenceSplit>> restoreEnumerator(
      SplitEnumeratorContext<NumberSequenceSplit> context, Collection<NumberSequenceSplit> splits) {
    return new IteratorSourceEnumerator<>(context, splits);
  }

  @Override
  public SimpleVersionedSerializer<NumberSequenceSplit> getSplitSerializer() {
    return SERIALIZERS.getSplitSerializer();
  }

  @Override
  public SimpleVersionedSerializer<Collection<NumberSequenceSplit>>
      getEnumeratorCheckpointSerializer() {
    return SERIALIZERS.getEnumeratorCheckpointSerializer();
  }
}
