package dev.cistern.suites.flink.support;

import dev.cistern.testkit.flink.Digest;
import dev.cistern.testkit.flink.TaskSource;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.LongStream;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** A row that knows who made it and when. Public fields make it one of Flink's POJOs. */
public final class Row {
  public static final TypeInformation<Row> TYPE = TypeInformation.of(Row.class);

  public int producer;
  public long number;
  public long key;
  public String text;

  public static Row of(int producer, long number) {
    Row row = new Row();
    row.producer = producer;
    row.number = number;
    row.key = Math.floorMod(Digest.mix(number * 31 + producer), 1000);
    row.text = "row " + Long.toHexString(Digest.mix(number + ((long) producer << 40)));
    return row;
  }

  public static SingleOutputStreamOperator<Row> source(
      StreamExecutionEnvironment job, int tasks, int rowsEach) {
    return TaskSource.of(
        job,
        tasks,
        TYPE,
        task -> LongStream.range(0, rowsEach).mapToObj(n -> of(task, n)).iterator());
  }

  /** Partitions by key, without the sort that {@code keyBy} adds in batch mode. */
  public static DataStream<Row> byKey(DataStream<Row> rows) {
    return rows.partitionCustom((Long key, int count) -> (int) (key % count), row -> row.key);
  }

  /** What the rows of {@link #source} must add up to, with no shuffle at all. */
  public static Digest digestOf(int tasks, int rowsEach) {
    long hash = 0;
    for (int task = 0; task < tasks; task++) {
      for (int number = 0; number < rowsEach; number++) {
        hash += Digest.mix(of(task, number).hash());
      }
    }
    return new Digest((long) tasks * rowsEach, hash);
  }

  public long hash() {
    return Digest.mix(Digest.mix(number) + producer) + key * 31 + text.hashCode();
  }

  /** Fails the task if a producer's rows of one key come out of order, or twice. */
  public static final class InOrder implements Digest.Hasher<Row> {
    private final Map<Long, Long> last = new HashMap<>();
    private final boolean withTask;

    /** With {@code withTask}, a row that goes to another task changes the hash. */
    public InOrder(boolean withTask) {
      this.withTask = withTask;
    }

    @Override
    public long hash(Row row, int task) {
      Long before = last.put(row.key << 20 | row.producer, row.number);
      if (before != null && before >= row.number) {
        throw new IllegalStateException("Row " + row.number + " came after row " + before);
      }
      return row.hash() + (withTask ? task : 0);
    }
  }
}
