package dev.cistern.chaos.jobs;

import dev.cistern.chaos.driver.Job;
import dev.cistern.testkit.spark.Checksum;
import java.io.IOException;
import java.io.Serializable;
import java.util.Iterator;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.apache.spark.BarrierTaskContext;
import org.apache.spark.HashPartitioner;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.SparkSession;
import scala.Function1;
import scala.Tuple2;

/**
 * Two barrier tasks that swap their halves of the records in each run of their stage, so that
 * mixing two runs loses one half and repeats the other.
 */
public record Barrier(Gate second, Gate written) implements Job<Checksum> {
  private static final int PER_TASK = 1000;

  /** Tasks share the driver's JVM, and a barrier stage runs both or neither. */
  private static final AtomicInteger RUNS = new AtomicInteger();

  @Override
  public Checksum run(SparkSession spark) throws IOException {
    JavaRDD<Long> tasks = spark.range(0, 2, 1, 2).javaRDD();
    JavaPairRDD<Long, byte[]> dealt =
        tasks
            .rdd()
            .barrier()
            .mapPartitions(new Meet(), false, tasks.classTag())
            .toJavaRDD()
            .flatMapToPair(Barrier::half);
    JavaPairRDD<Long, byte[]> shuffled =
        Records.held(dealt, 1, second).partitionBy(new HashPartitioner(2));
    shuffled.keys().first();
    written.pass();
    return Records.checksum(shuffled);
  }

  private static Iterator<Tuple2<Long, byte[]>> half(long task) {
    long half = (task + RUNS.getAndIncrement() / 2) % 2;
    return LongStream.range(half * PER_TASK, (half + 1) * PER_TASK)
        .mapToObj(n -> Records.record(n, 100))
        .iterator();
  }

  private record Meet()
      implements Function1<scala.collection.Iterator<Long>, scala.collection.Iterator<Long>>,
          Serializable {
    @Override
    public scala.collection.Iterator<Long> apply(scala.collection.Iterator<Long> task) {
      BarrierTaskContext.get().barrier();
      return task;
    }
  }
}
