package dev.cistern.testkit.spark;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;

/** One of the 22 TPC-H queries, in the wording of Spark's own tests, over {@link TpchTables}. */
public record TpchQuery(int number) {
  /** Its ORDER BY leaves ties, whose order depends on the shuffle. */
  private static final int QUERY_WITH_TIES = 11;

  public static List<TpchQuery> all() {
    return IntStream.rangeClosed(1, 22).mapToObj(TpchQuery::new).toList();
  }

  public String text() {
    try {
      return Resources.toString(Resources.getResource("tpch/" + this + ".sql"), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Runs the query. Two correct runs give equal lists: a line for each row, in order. */
  public List<String> answer(SparkSession spark) {
    Stream<String> rows = spark.sql(text()).collectAsList().stream().map(row -> row.mkString("|"));
    return (number == QUERY_WITH_TIES ? rows.sorted() : rows).toList();
  }

  @Override
  public String toString() {
    return "q" + number;
  }
}
