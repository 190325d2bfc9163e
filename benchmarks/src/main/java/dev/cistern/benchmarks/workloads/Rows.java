package dev.cistern.benchmarks.workloads;

import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/**
 * A kind of row, as SQL expressions over a row number, so that Spark generates the code that makes
 * it. The first column is {@code key}.
 */
record Rows(List<String> columns) {
  private static final int KEYS = 5_000_000;

  static final Rows FACTS = evenFacts(KEYS);
  static final Rows NOISE = of(noise(0), 23, Rows::noise);
  static final Rows NEGATIVES = keyed(7, c -> below(c, 2000) + " - 1000");
  static final Rows DOUBLES = keyed(7, c -> below(c, 1_000_000) + " / 100D");
  static final Rows FRACTIONS = keyed(7, c -> noise(c) + " / 7e18D");
  static final Rows NULLS = keyed(7, c -> "if(%s = 0, id + %d, null)".formatted(below(c, 4), c));
  static final Rows COLUMNS_200 = keyed(199, c -> below(c, 1L << (1 + c % 24)));

  /** Decimals of up to 18 digits lie in the row's fixed part, longer ones behind it. */
  static final Rows DECIMALS =
      keyed(6, c -> "cast(%s as decimal(%d, 2))".formatted(below(c, 1_000_000), c <= 4 ? 15 : 30));

  static final Rows STRINGS =
      keyed(
          "concat('customer-', " + below(1, KEYS) + ")",
          "hex(" + noise(2) + ")",
          "substring('the parcel was left at the side door of the depot and signed for at noon', %s, 48)"
              .formatted("1 + int(" + below(3, 24) + ")"));

  static final Rows NESTED =
      keyed(
          "array(%s, %s, %s)".formatted(below(1, 100), below(2, 1000), below(3, 10_000)),
          "named_struct('item', %s, 'name', string(%s))"
              .formatted(below(4, 300_000), below(5, 400)),
          "map('low', %s, 'high', %s)".formatted(below(6, 100), below(7, 20_000)));

  static Rows evenFacts(long keys) {
    return facts(below(0, keys));
  }

  /** Fact rows, every other one with key 0 and the rest spread over {@code keys}. */
  static Rows skewedFacts(long keys) {
    return facts("if(id %% 2 = 0, 0L, %s)".formatted(below(0, keys)));
  }

  /** One row for each key from 0 up. */
  static Rows dimension() {
    return new Rows(List.of("id as key", below(8, 50) + " as category"));
  }

  Dataset<Row> make(Job job, long count, int tasks) {
    return job.spark().range(0, count, 1, tasks).selectExpr(columns.toArray(String[]::new));
  }

  private static Rows facts(String key) {
    return new Rows(
        List.of(
            key + " as key",
            "id as ticket",
            "int(18000 + " + below(2, 2000) + ") as day",
            below(3, 300_000) + " as item",
            "int(" + below(4, 400) + ") as store",
            "int(" + below(5, 100) + ") as quantity",
            below(6, 20_000) + " as price",
            below(7, 1_000_000) + " as total"));
  }

  private static Rows keyed(String... values) {
    return keyed(values.length, column -> values[column - 1]);
  }

  private static Rows keyed(int values, IntFunction<String> value) {
    return of(below(0, KEYS), values, value);
  }

  private static Rows of(String key, int values, IntFunction<String> value) {
    Stream<String> rest =
        IntStream.rangeClosed(1, values).mapToObj(c -> value.apply(c) + " as c" + c);
    return new Rows(Stream.concat(Stream.of(key + " as key"), rest).toList());
  }

  /** 64 bits that differ for every row and column. */
  private static String noise(int column) {
    return "xxhash64(id + %dL)".formatted((long) column << 40);
  }

  /** Scales 32 bits by a multiplication, since Spark's remainder can yield null and costs more. */
  private static String below(int column, long limit) {
    return "shiftright(shiftrightunsigned(%s, 32) * %dL, 32)".formatted(noise(column), limit);
  }
}
