package dev.cistern.chaos.jobs;

import dev.cistern.chaos.driver.Job;
import dev.cistern.testkit.spark.Checksum;
import org.apache.spark.HashPartitioner;
import org.apache.spark.sql.SparkSession;

/** Its middle stage holds a reader, a sorter and a writer in each task. */
public record Resort() implements Job<Checksum> {
  @Override
  public Checksum run(SparkSession spark) {
    return Records.checksum(
        Records.generate(spark, 0, 8, 3072, 1024)
            .repartitionAndSortWithinPartitions(new HashPartitioner(8))
            .partitionBy(new HashPartitioner(5)));
  }
}
