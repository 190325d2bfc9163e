package dev.cistern.chaos.jobs;

import dev.cistern.chaos.driver.Job;
import dev.cistern.testkit.spark.Checksum;
import java.time.Duration;
import java.util.function.Supplier;
import org.apache.spark.HashPartitioner;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * A job of the chaos run. Most read their last shuffle again after a rest, by when it has left the
 * workers' memory and faults have had time to reach it.
 *
 * @param salt varies the data, so that another job's bytes give a wrong answer
 */
public record Mixed(Shape shape, int salt, Duration rest) implements Job<Checksum> {
  /** What the job does. */
  public enum Shape {
    JOIN,
    AGGREGATION,
    SORT,
    /** More than the workers' memory, so that it is read from their disks. */
    BULK,
    REPARTITION
  }

  private static final String JOIN =
      """
      SELECT l.id, l.text, r.text AS other
      FROM (SELECT id, md5(string(id + %1$d)) AS text FROM range(0, 100000, 1, 12)) l
      JOIN (SELECT id * 3 AS id, sha1(string(id - %1$d)) AS text FROM range(0, 40000, 1, 8)) r
      ON l.id = r.id
      """;

  private static final String AGGREGATION =
      """
      SELECT md5(string(id %% 50021 + %d)) AS name, count(*), sum(id), max(xxhash64(id))
      FROM range(0, 150000, 1, 12) GROUP BY name
      """;

  @Override
  public Checksum run(SparkSession spark) throws InterruptedException {
    return switch (shape) {
      case JOIN -> query(spark.sql(JOIN.formatted(salt)));
      case AGGREGATION -> query(spark.sql(AGGREGATION.formatted(salt)));
      case SORT -> {
        JavaPairRDD<Long, byte[]> sorted =
            Records.generate(spark, salt, 12, 1500, 1000).sortByKey(true, 6);
        yield twice(() -> inOrder(sorted));
      }
      case BULK -> {
        JavaPairRDD<Long, byte[]> bulk =
            Records.generate(spark, salt, 16, 256, 16 << 10).partitionBy(new HashPartitioner(6));
        yield twice(() -> Records.checksum(bulk));
      }
      case REPARTITION -> new Indeterminate(salt, Gate.OPEN).run(spark);
    };
  }

  private Checksum query(Dataset<Row> query) throws InterruptedException {
    return twice(() -> Checksum.of(query));
  }

  private Checksum twice(Supplier<Checksum> read) throws InterruptedException {
    Checksum first = read.get();
    Thread.sleep(rest.toMillis());
    return first.plus(read.get());
  }

  private static Checksum inOrder(JavaPairRDD<Long, byte[]> records) {
    return Checksum.inOrder(records.map(record -> Long.toString(Records.hash(record))).collect());
  }
}
