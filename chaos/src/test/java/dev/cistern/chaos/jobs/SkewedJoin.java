package dev.cistern.chaos.jobs;

import dev.cistern.chaos.driver.Job;
import dev.cistern.testkit.spark.Checksum;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;

/**
 * A join whose one large partition Spark reads in slices.
 *
 * @param stumbles whether the first task to get far into its slice fails
 */
public record SkewedJoin(boolean stumbles) implements Job<Checksum> {
  private static final int FAR = 8000;
  private static final AtomicBoolean TRIPWIRE = new AtomicBoolean();

  private static final String QUERY =
      """
      SELECT l.text, r.id
      FROM (SELECT if(id % 50 = 0, id % 1000, 7) AS id, md5(string(id)) AS text FROM range(0, 120000, 1, 12)) l
      JOIN range(0, 1000, 1, 2) r ON l.id = r.id
      """;

  @Override
  public Checksum run(SparkSession spark) {
    SparkSession session = spark.newSession();
    session.conf().set("spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes", "256k");
    session.conf().set("spark.sql.adaptive.advisoryPartitionSizeInBytes", "256k");
    Dataset<Row> query = session.sql(QUERY);
    TRIPWIRE.set(stumbles);
    Checksum answer = Checksum.of(query.queryExecution().toRdd().toJavaRDD(), new Stumbler());
    if (!query.queryExecution().executedPlan().toString().contains("skew=true")) {
      throw new IllegalStateException("Spark did not slice the partition");
    }
    return answer;
  }

  private static final class Stumbler implements Checksum.Hasher<InternalRow> {
    private int rows;

    @Override
    public long applyAsLong(InternalRow row) {
      if (++rows == FAR && TRIPWIRE.getAndSet(false)) {
        throw new IllegalStateException("The task fails on purpose");
      }
      return row.getUTF8String(0).hashCode() * 1000L + row.getLong(1);
    }
  }
}
