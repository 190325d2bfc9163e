package dev.cistern.chaos.jobs;

import dev.cistern.chaos.driver.Job;
import dev.cistern.testkit.spark.Checksum;
import java.io.IOException;
import org.apache.spark.HashPartitioner;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.sql.SparkSession;

/**
 * One shuffle of 24 MiB. The maps from {@link #LATE} on wait at one gate and those from {@link
 * #LAST} on at another. The job waits at the third once it has read the shuffle's first partition.
 */
public record Exchange(int partitions, Gate late, Gate last, Gate written)
    implements Job<Checksum> {
  public static final int MAPS = 24;
  public static final long BYTES = MAPS << 20;
  public static final int PARTITIONS = 8;
  public static final int LATE = 16;
  public static final int LAST = 20;
  public static final Exchange UNHELD = heldAfterWriting(Gate.OPEN);

  public static Exchange heldAfterWriting(Gate gate) {
    return new Exchange(PARTITIONS, Gate.OPEN, Gate.OPEN, gate);
  }

  @Override
  public Checksum run(SparkSession spark) throws IOException {
    JavaPairRDD<Long, byte[]> input = Records.generate(spark, 0, MAPS, 1024, 1024);
    JavaPairRDD<Long, byte[]> shuffled =
        Records.held(Records.held(input, LATE, late), LAST, last)
            .partitionBy(new HashPartitioner(partitions));
    shuffled.keys().first();
    written.pass();
    return Records.checksum(shuffled);
  }
}
