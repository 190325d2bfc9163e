package dev.cistern.chaos.jobs;

import dev.cistern.chaos.driver.Job;
import dev.cistern.testkit.spark.Checksum;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.HashPartitioner;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.sql.SparkSession;

/**
 * A repartition that deals its records differently in every run, so that mixing two runs loses some
 * and repeats others. The second half of the tasks that read it wait at the gate.
 */
public record Indeterminate(int salt, Gate gate) implements Job<Checksum> {
  public static final int WIDTH = 8;

  @Override
  public Checksum run(SparkSession spark) {
    JavaPairRDD<Long, byte[]> dealt =
        Records.generate(spark, salt, WIDTH, 1000, 512)
            .partitionBy(new HashPartitioner(WIDTH))
            .mapPartitionsToPair(Indeterminate::inRandomOrder)
            .repartition(WIDTH);
    // Spark aborts, on any shuffle, rather than roll back a result stage that is partly done.
    return Records.checksum(
        Records.held(dealt, WIDTH / 2, gate).partitionBy(new HashPartitioner(1)));
  }

  private static <T> Iterator<T> inRandomOrder(Iterator<T> records) {
    List<T> all = new ArrayList<>();
    records.forEachRemaining(all::add);
    Collections.shuffle(all);
    return all.iterator();
  }
}
