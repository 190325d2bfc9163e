package dev.cistern.testkit.spark;

import java.io.Serializable;
import java.util.List;
import java.util.function.ToLongFunction;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.expressions.XXH64;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * A row count and a hash that ignores order. Each task folds its own rows, so taking it adds no
 * shuffle. Hashes are summed: under xor, a row that came twice would cancel out.
 */
public record Checksum(long rows, long hash) implements Serializable {
  public static final Checksum EMPTY = new Checksum(0, 0);

  /** Hashes one record. It is sent to the tasks. */
  public interface Hasher<T> extends ToLongFunction<T>, Serializable {}

  /** Runs the query and hashes each row's bytes, which tells -0.0 from 0.0 and null from zero. */
  public static Checksum of(Dataset<?> query) {
    StructType schema = query.schema();
    return of(query.queryExecution().toRdd().toJavaRDD(), new RowHasher(schema));
  }

  /** Runs the job. The hasher's values are mixed again, so they need only tell records apart. */
  public static <T> Checksum of(JavaRDD<T> records, Hasher<T> hasher) {
    // Tasks return arrays, because Spark's Kryo cannot write a Java record.
    JavaRDD<long[]> perTask =
        records.mapPartitions(
            partition -> {
              long rows = 0;
              long hash = 0;
              while (partition.hasNext()) {
                hash += XXH64.hashLong(hasher.applyAsLong(partition.next()), 0);
                rows++;
              }
              return List.of(new long[] {rows, hash}).iterator();
            });
    return perTask.collect().stream()
        .map(task -> new Checksum(task[0], task[1]))
        .reduce(EMPTY, Checksum::plus);
  }

  /** For an answer whose order is part of it. */
  public static Checksum inOrder(List<String> lines) {
    return new Checksum(
        lines.size(), XXH64.hashUTF8String(UTF8String.fromString(String.join("\n", lines)), 0));
  }

  public Checksum plus(Checksum other) {
    return new Checksum(rows + other.rows, hash + other.hash);
  }

  @Override
  public String toString() {
    return "%d rows, hash %016x".formatted(rows, hash);
  }

  private static final class RowHasher implements Hasher<InternalRow> {
    private final StructType schema;
    private transient @Nullable UnsafeProjection toUnsafe;

    RowHasher(StructType schema) {
      this.schema = schema;
    }

    @Override
    public long applyAsLong(InternalRow row) {
      UnsafeRow bytes = row instanceof UnsafeRow unsafe ? unsafe : project(row);
      return XXH64.hashUnsafeBytes(
          bytes.getBaseObject(), bytes.getBaseOffset(), bytes.getSizeInBytes(), 0);
    }

    private UnsafeRow project(InternalRow row) {
      if (toUnsafe == null) {
        toUnsafe = UnsafeProjection.create(schema);
      }
      return toUnsafe.apply(row);
    }
  }
}
