package dev.cistern.benchmarks.workloads;

import com.google.common.collect.Iterators;
import dev.cistern.testkit.spark.Checksum;
import java.util.Iterator;
import java.util.stream.IntStream;
import org.apache.spark.HashPartitioner;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.rdd.ShuffledRDD;
import org.apache.spark.serializer.JavaSerializer;
import org.apache.spark.sql.catalyst.expressions.XXH64;
import scala.Tuple2;

/** The workloads that shuffle (long, short string) pairs. */
final class RddJobs {
  private static final long PAIRS = 16_000_000;
  private static final int MAPS = 32;
  private static final int PARTITIONS = 200;
  private static final long KEYS = 5_000_000;

  private RddJobs() {}

  static Checksum partitionBy(Job job) throws Exception {
    return checksum(job, pairs(job, PAIRS, MAPS).partitionBy(new HashPartitioner(PARTITIONS)));
  }

  static Checksum floor(Job job) throws Exception {
    return checksum(job, pairs(job, PAIRS, MAPS + PARTITIONS));
  }

  /** Values of a class that only Kryo itself can write. */
  static Checksum objects(Job job) throws Exception {
    return checksum(
        job,
        pairs(job, PAIRS / 2, MAPS)
            .mapValues(text -> new Tuple2<>(text, text.length()))
            .partitionBy(new HashPartitioner(PARTITIONS)));
  }

  static Checksum javaSerialization(Job job) throws Exception {
    JavaPairRDD<Long, String> shuffled =
        pairs(job, PAIRS / 4, MAPS).partitionBy(new HashPartitioner(PARTITIONS));
    ((ShuffledRDD<?, ?, ?>) shuffled.rdd())
        .setSerializer(new JavaSerializer(job.context().getConf()));
    return checksum(job, shuffled);
  }

  /** A sum, so that a lost or repeated block changes the answer. */
  static Checksum combine(Job job) throws Exception {
    long keys = job.scaled(250_000);
    return checksum(
        job,
        pairs(job, PAIRS, MAPS)
            .mapToPair(pair -> new Tuple2<>(pair._1() % keys, pair._1()))
            .reduceByKey(Long::sum, PARTITIONS));
  }

  static Checksum sort(Job job) throws Exception {
    return checksum(
        job,
        pairs(job, PAIRS / 2, MAPS)
            .repartitionAndSortWithinPartitions(new HashPartitioner(PARTITIONS))
            .mapPartitionsToPair(RddJobs::requireAscending));
  }

  /** The checksum ignores order, so a sort is checked as it passes. */
  private static Iterator<Tuple2<Long, String>> requireAscending(
      Iterator<Tuple2<Long, String>> pairs) {
    long[] last = {Long.MIN_VALUE};
    return Iterators.transform(
        pairs,
        pair -> {
          if (pair._1() < last[0]) {
            throw new IllegalStateException("Key " + pair._1() + " came after " + last[0]);
          }
          last[0] = pair._1();
          return pair;
        });
  }

  private static JavaPairRDD<Long, String> pairs(Job job, long fullCount, int tasks) {
    long count = job.scaled(fullCount);
    return job.context()
        .parallelize(IntStream.range(0, tasks).boxed().toList(), tasks)
        .flatMapToPair(task -> pairs(count * task / tasks, count * (task + 1) / tasks));
  }

  private static Iterator<Tuple2<Long, String>> pairs(long from, long to) {
    return new Iterator<>() {
      private long id = from;

      @Override
      public boolean hasNext() {
        return id < to;
      }

      @Override
      public Tuple2<Long, String> next() {
        long noise = XXH64.hashLong(id++, 0) >>> 1;
        return new Tuple2<>(noise % KEYS, "item-" + (noise >>> 32) % 300_000);
      }
    };
  }

  private static <V> Checksum checksum(Job job, JavaPairRDD<Long, V> pairs) throws Exception {
    return job.checksum(
        pairs.rdd().toJavaRDD(), pair -> XXH64.hashLong(pair._1(), pair._2().hashCode()));
  }
}
