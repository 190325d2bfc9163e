package dev.cistern.testkit.flink;

import java.io.Serializable;
import org.apache.flink.api.common.JobExecutionResult;
import org.apache.flink.api.common.accumulators.LongCounter;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichFlatMapFunction;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.util.Collector;

/** A row count and an order-free hash. They travel as accumulators, and so need no exchange. */
public record Digest(long rows, long hash) {
  /** Hashes a row. It may take in the task's number, to show that the row went to the right one. */
  public interface Hasher<T> extends Serializable {
    long hash(T row, int task);
  }

  /** Adds the operator that folds the rows. It ends the job. */
  public static <T> SingleOutputStreamOperator<Long> fold(DataStream<T> rows, Hasher<T> hasher) {
    return rows.flatMap(new Fold<>(hasher), Types.LONG).name("digest");
  }

  public static Digest of(JobExecutionResult job) {
    return new Digest(job.getAccumulatorResult("rows"), job.getAccumulatorResult("hash"));
  }

  /** The finalizer of SplitMix64. */
  public static long mix(long value) {
    long bits = (value ^ (value >>> 30)) * 0xBF58476D1CE4E5B9L;
    bits = (bits ^ (bits >>> 27)) * 0x94D049BB133111EBL;
    return bits ^ (bits >>> 31);
  }

  private static final class Fold<T> extends RichFlatMapFunction<T, Long> {
    private final Hasher<T> hasher;
    private final LongCounter rows = new LongCounter();
    private final LongCounter hash = new LongCounter();
    private int task;

    Fold(Hasher<T> hasher) {
      this.hasher = hasher;
    }

    @Override
    public void open(OpenContext context) {
      task = getRuntimeContext().getTaskInfo().getIndexOfThisSubtask();
      getRuntimeContext().addAccumulator("rows", rows);
      getRuntimeContext().addAccumulator("hash", hash);
    }

    @Override
    public void flatMap(T row, Collector<Long> unused) {
      rows.add(1L);
      hash.add(mix(hasher.hash(row, task)));
    }
  }
}
