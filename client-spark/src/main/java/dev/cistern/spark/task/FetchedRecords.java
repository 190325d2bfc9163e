package dev.cistern.spark.task;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.cistern.client.ShuffleClient;
import dev.cistern.client.read.BlockReader;
import dev.cistern.client.read.LostOutputException;
import dev.cistern.client.read.ReadSpec;
import dev.cistern.spark.records.RecordFormat;
import dev.cistern.spark.shim.Unchecked;
import java.util.NoSuchElementException;
import org.apache.spark.TaskContext;
import org.apache.spark.shuffle.FetchFailedException;
import org.apache.spark.shuffle.ShuffleReadMetricsReporter;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;
import scala.Product2;
import scala.collection.AbstractIterator;

/** The records of one read, as they arrive. It lets go of the read when that or the task ends. */
final class FetchedRecords extends AbstractIterator<Product2<Object, Object>> {
  private final TaskContext context;
  private final RecordFormat.Source source;
  private final Read read;

  /** A block that is fetched but not decoded, since decoding may spoil the last record. */
  private @Nullable BlockReader waiting;

  FetchedRecords(
      ShuffleClient client,
      ReadSpec spec,
      RecordFormat format,
      TaskContext context,
      ShuffleReadMetricsReporter metrics) {
    this.context = context;
    source = format.source();
    read = new Read(client, spec, context, metrics);
    context.addTaskCompletionListener(read);
  }

  @Override
  public boolean hasNext() {
    context.killTaskIfInterrupted();
    return source.hasNext() || nextBlock() != null;
  }

  @Override
  public Product2<Object, Object> next() {
    if (!source.hasNext()) {
      BlockReader block = nextBlock();
      if (block == null) {
        throw new NoSuchElementException();
      }
      waiting = null;
      source.reset(block.payload(), block.offset(), block.length());
    }
    read.unreportedRecords++;
    return source.next();
  }

  private @Nullable BlockReader nextBlock() {
    if (waiting == null) {
      waiting = read.advance();
    }
    return waiting;
  }

  /** The task keeps this until it ends, and may make thousands, so it drops its buffers early. */
  private static final class Read implements TaskCompletionListener {
    private static final long BYTES_PER_REPORT = 1 << 20;

    private final ReadSpec spec;
    private final TaskContext context;
    private final ShuffleReadMetricsReporter metrics;
    private @Nullable BlockReader blocks;
    private boolean complete;

    private long unreportedRecords;
    private long reportedBytes;
    private long reportedBlocks;
    private long reportedMillis;

    Read(
        ShuffleClient client,
        ReadSpec spec,
        TaskContext context,
        ShuffleReadMetricsReporter metrics) {
      this.spec = spec;
      this.context = context;
      this.metrics = metrics;
      blocks = client.openReader(spec, new SparkTaskHost(context, () -> 0));
    }

    /** The reader at its next block, or null after the last. */
    @Nullable BlockReader advance() {
      BlockReader reader = blocks;
      if (reader == null) {
        if (!complete) {
          throw new IllegalStateException("The task ended before it had read its shuffle input");
        }
        return null;
      }
      try {
        complete = !reader.next();
      } catch (LostOutputException e) {
        throw Unchecked.raise(fetchFailure(e));
      }
      if (complete) {
        close();
      } else if (reader.bytesRead() - reportedBytes >= BYTES_PER_REPORT) {
        report(reader);
      }
      return blocks;
    }

    @Override
    public void onTaskCompletion(TaskContext ended) {
      close();
    }

    private void close() {
      BlockReader reader = blocks;
      if (reader != null) {
        blocks = null;
        report(reader);
        reader.close();
        context.taskMetrics().mergeShuffleReadMetrics();
      }
    }

    private void report(BlockReader reader) {
      long bytes = reader.bytesRead();
      long blockCount = reader.blocksRead();
      long millis = NANOSECONDS.toMillis(reader.waitNanos());
      metrics.incRecordsRead(unreportedRecords);
      metrics.incRemoteBytesRead(bytes - reportedBytes);
      metrics.incRemoteBlocksFetched(blockCount - reportedBlocks);
      metrics.incFetchWaitTime(millis - reportedMillis);
      unreportedRecords = 0;
      reportedBytes = bytes;
      reportedBlocks = blockCount;
      reportedMillis = millis;
    }

    /** Once the driver has unregistered all that is lost, Spark is given nothing more to blame. */
    private FetchFailedException fetchFailure(LostOutputException loss) {
      return new FetchFailedException(
          loss.reported() ? null : Locations.of(loss.attempt()),
          spec.shuffle(),
          loss.attempt(),
          loss.reported() ? -1 : loss.producer(),
          spec.partitions().getStart(),
          loss.getMessage(),
          loss);
    }
  }
}
