package dev.cistern.spark.task;

import dev.cistern.client.ShuffleClient;
import dev.cistern.client.write.AttemptSpec;
import dev.cistern.client.write.AttemptWriter;
import dev.cistern.core.model.CisternException;
import dev.cistern.core.wire.ErrorCode;
import dev.cistern.spark.records.RecordFormat;
import dev.cistern.spark.shim.SparkShim;
import dev.cistern.spark.shim.Unchecked;
import java.util.Arrays;
import org.apache.spark.InterruptibleIterator;
import org.apache.spark.Partitioner;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.TaskContext;
import org.apache.spark.executor.CommitDeniedException;
import org.apache.spark.executor.TaskMetrics;
import org.apache.spark.scheduler.MapStatus;
import org.apache.spark.shuffle.ShuffleWriteMetricsReporter;
import org.apache.spark.shuffle.ShuffleWriter;
import org.apache.spark.util.collection.ExternalSorter;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.Product2;
import scala.Tuple2;
import scala.collection.Iterator;

/** One attempt of a map task. It holds nothing once {@link #write} has returned or thrown. */
final class CisternShuffleWriter<K, V, C> extends ShuffleWriter<K, V> {
  private static final int RECORDS_PER_CHECKPOINT = 4096;

  private final ShuffleClient client;
  private final ShuffleDependency<K, V, C> dependency;
  private final AttemptSpec spec;
  private final RecordFormat format;
  private final TaskContext context;
  private final ShuffleWriteMetricsReporter metrics;
  private final Object[] checksums;

  private @Nullable AttemptWriter open;
  private @Nullable Throwable spillFailure;
  private int unreportedRecords;
  private long[] lengths = {};
  private @Nullable MapStatus status;

  CisternShuffleWriter(
      ShuffleClient client,
      CisternShuffleHandle<K, V, C> handle,
      RecordFormat format,
      TaskContext context,
      ShuffleWriteMetricsReporter metrics) {
    this.client = client;
    this.format = format;
    this.context = context;
    this.metrics = metrics;
    dependency = handle.dependency();
    checksums = SparkShim.rowChecksums(dependency);
    // Not Spark's map id, which all attempts share under spark.shuffle.useOldFetchProtocol.
    spec =
        new AttemptSpec(
            handle.shuffleId(),
            handle.producers(),
            dependency.partitioner().numPartitions(),
            context.partitionId(),
            context.taskAttemptId());
  }

  @Override
  public void write(Iterator<Product2<K, V>> records) {
    var host = new SparkTaskHost(context, this::spill);
    try (AttemptWriter writer = client.openWriter(spec, format.encoder(), host)) {
      open = writer;
      RecordFormat.Sink sink = format.sink(writer);
      if (dependency.mapSideCombine() || format.needsGrouping()) {
        writeThroughSorter(records, sink);
      } else {
        writeAsTheyCome(records, sink);
      }
      sink.finish();
      checkpoint();
      open = null;
      lengths = writer.finish();
      metrics.incBytesWritten(Arrays.stream(lengths).sum());
      metrics.incWriteTime(writer.waitNanos());
    } catch (CisternException e) {
      throw e.code() == ErrorCode.ATTEMPT_LOST ? Unchecked.raise(runAgain(e)) : e;
    } finally {
      open = null;
    }
    status =
        SparkShim.mapStatus(
            Locations.of(spec.attempt()),
            lengths,
            spec.attempt(),
            SparkShim.sumChecksums(checksums));
  }

  private void writeAsTheyCome(Iterator<Product2<K, V>> records, RecordFormat.Sink sink) {
    Partitioner partitioner = dependency.partitioner();
    while (records.hasNext()) {
      Product2<K, V> record = records.next();
      K key = record._1();
      writeRecord(sink, partitioner.getPartition(key), key, record._2());
    }
  }

  /** Spark's sorter combines values, groups by partition, and spills when it must. */
  private void writeThroughSorter(Iterator<Product2<K, V>> records, RecordFormat.Sink sink) {
    boolean combines = dependency.mapSideCombine();
    ExternalSorter<K, V, C> sorter =
        SparkShim.sorter(
            context,
            combines ? dependency.aggregator() : Option.empty(),
            Option.apply(dependency.partitioner()),
            combines ? dependency.keyOrdering() : Option.empty(),
            dependency.serializer());
    try {
      sorter.insertAll(new InterruptibleIterator<>(context, records));
      Iterator<Tuple2<Object, Iterator<Product2<K, C>>>> partitions = sorter.partitionedIterator();
      while (partitions.hasNext()) {
        Tuple2<Object, Iterator<Product2<K, C>>> group = partitions.next();
        int partition = (Integer) group._1();
        for (Iterator<Product2<K, C>> members = group._2(); members.hasNext(); ) {
          Product2<K, C> record = members.next();
          writeRecord(sink, partition, record._1(), record._2());
        }
      }
      TaskMetrics task = context.taskMetrics();
      task.incMemoryBytesSpilled(sorter.memoryBytesSpilled());
      task.incDiskBytesSpilled(sorter.diskBytesSpilled());
      task.incPeakExecutionMemory(sorter.peakMemoryUsedBytes());
    } finally {
      sorter.stop();
    }
  }

  private void writeRecord(RecordFormat.Sink sink, int partition, Object key, Object value) {
    sink.write(partition, key, value);
    if (checksums.length > 0) {
      SparkShim.updateChecksum(checksums[partition], key, value);
    }
    if (++unreportedRecords == RECORDS_PER_CHECKPOINT) {
      checkpoint();
    }
  }

  /** Runs inside the input iterator, whose code may swallow a failure that has cost records. */
  private long spill() {
    try {
      return open == null ? 0 : open.spill();
    } catch (RuntimeException | Error e) {
      spillFailure = e;
      throw e;
    }
  }

  private void checkpoint() {
    if (spillFailure != null) {
      throw Unchecked.raise(spillFailure);
    }
    metrics.incRecordsWritten(unreportedRecords);
    unreportedRecords = 0;
    context.killTaskIfInterrupted();
  }

  /** The one failure after which Spark runs a task again without counting it against the job. */
  private CommitDeniedException runAgain(CisternException loss) {
    var denied =
        new CommitDeniedException(
            loss.getMessage(), context.stageId(), context.partitionId(), context.attemptNumber());
    // Not as the cause: Spark looks for the denial at the root of the chain.
    denied.addSuppressed(loss);
    return denied;
  }

  @Override
  public Option<MapStatus> stop(boolean success) {
    return Option.apply(success ? status : null);
  }

  @Override
  public long[] getPartitionLengths() {
    return lengths;
  }
}
