package dev.cistern.chaos.jobs;

import dev.cistern.testkit.spark.Checksum;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.SparkSession;
import scala.Tuple2;

/** Pairs of a unique key and bytes that do not compress, the same in every run. */
public final class Records {
  private Records() {}

  public static JavaPairRDD<Long, byte[]> generate(
      SparkSession spark, long salt, int maps, int perMap, int bytes) {
    return JavaSparkContext.fromSparkContext(spark.sparkContext())
        .parallelize(IntStream.range(0, maps).boxed().toList(), maps)
        .flatMapToPair(
            map ->
                LongStream.range((long) map * perMap, (map + 1L) * perMap)
                    .mapToObj(number -> record((salt << 40) + number, bytes))
                    .iterator());
  }

  /** Each task of the given index or later waits at the gate before it asks for a record. */
  public static JavaPairRDD<Long, byte[]> held(
      JavaPairRDD<Long, byte[]> records, int from, Gate gate) {
    return records.mapPartitionsToPair(
        partition -> {
          if (TaskContext.getPartitionId() >= from) {
            gate.pass();
          }
          return partition;
        });
  }

  public static long hash(Tuple2<Long, byte[]> record) {
    return record._1() * 31 + Arrays.hashCode(record._2());
  }

  /** Also tells whether each record is in the right partition. */
  public static Checksum checksum(JavaPairRDD<Long, byte[]> records) {
    return Checksum.of(records.map(r -> hash(r) * 31 + TaskContext.getPartitionId()), hash -> hash);
  }

  static Tuple2<Long, byte[]> record(long number, int bytes) {
    SplittableRandom random = new SplittableRandom(number);
    long key = random.nextLong();
    byte[] value = new byte[bytes];
    random.nextBytes(value);
    return new Tuple2<>(key, value);
  }
}
