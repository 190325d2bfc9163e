package dev.cistern.suites.support;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.summingLong;

import dev.cistern.it.support.Spark;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.apache.spark.HashPartitioner;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import scala.Tuple2;

/** A job of one shuffle whose answer is known without Spark: numbers, summed by remainder. */
public record Sums(long first, int maps) {
  private static final int NUMBERS = 20_000;
  private static final long KEYS = 101;

  public JavaRDD<Long> numbers(Spark spark) {
    return spark.rdds().parallelize(range(), maps);
  }

  public JavaPairRDD<Long, Long> shuffled(Spark spark) {
    return shuffled(numbers(spark));
  }

  public static JavaPairRDD<Long, Long> shuffled(JavaRDD<Long> numbers) {
    return numbers.mapToPair(n -> new Tuple2<>(n % KEYS, n)).partitionBy(new HashPartitioner(4));
  }

  public static Map<Long, Long> of(JavaPairRDD<Long, Long> shuffled) {
    return new HashMap<>(shuffled.reduceByKey(Long::sum).collectAsMap());
  }

  public Map<Long, Long> expected() {
    return range().stream().collect(groupingBy(n -> n % KEYS, summingLong(n -> n)));
  }

  public List<Long> range() {
    return LongStream.range(first, first + NUMBERS).boxed().toList();
  }
}
