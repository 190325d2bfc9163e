package dev.cistern.chaos.jobs;

import dev.cistern.chaos.driver.Job;
import dev.cistern.testkit.spark.Checksum;
import org.apache.spark.HashPartitioner;
import org.apache.spark.sql.SparkSession;

/** One shuffle of the given shape. Two tasks read all its partitions, one after another. */
public record Sized(int maps, int perMap, int recordBytes, int partitions)
    implements Job<Checksum> {
  @Override
  public Checksum run(SparkSession spark) {
    return Records.checksum(
        Records.generate(spark, 0, maps, perMap, recordBytes)
            .partitionBy(new HashPartitioner(partitions))
            .coalesce(2));
  }
}
