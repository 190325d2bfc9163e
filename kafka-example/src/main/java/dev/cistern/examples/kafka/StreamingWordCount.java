package dev.cistern.examples.kafka;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.Optional;
import org.apache.spark.streaming.Duration;
import org.apache.spark.streaming.State;
import org.apache.spark.streaming.StateSpec;
import org.apache.spark.streaming.api.java.JavaDStream;
import org.apache.spark.streaming.api.java.JavaInputDStream;
import org.apache.spark.streaming.api.java.JavaPairDStream;
import org.apache.spark.streaming.api.java.JavaStreamingContext;
import org.apache.spark.streaming.kafka010.CanCommitOffsets;
import org.apache.spark.streaming.kafka010.ConsumerStrategies;
import org.apache.spark.streaming.kafka010.HasOffsetRanges;
import org.apache.spark.streaming.kafka010.KafkaUtils;
import org.apache.spark.streaming.kafka010.LocationStrategies;
import scala.Tuple2;

/**
 * Counts the words in a Kafka topic with each of the DStream operators that shuffle. Started again
 * with the same folder, it goes on from its checkpoint.
 */
@SuppressWarnings("deprecation") // DStreams are the subject.
public final class StreamingWordCount {
  private static final int BATCHES_PER_WINDOW = 3;
  private static final int PARTITIONS = 2;

  private StreamingWordCount() {}

  public static void main(String[] args) throws InterruptedException {
    if (args.length != 4 || !args[3].matches("[1-9]\\d{0,4}")) {
      System.err.println("Usage: StreamingWordCount BROKERS TOPIC FOLDER BATCH-SECONDS");
      System.exit(2);
    }
    String folder = args[2];
    Duration batch = new Duration(1000L * Integer.parseInt(args[3]));
    JavaStreamingContext context =
        JavaStreamingContext.getOrCreate(
            folder + "/checkpoint", () -> create(args[0], args[1], folder, batch));
    context.start();
    context.awaitTermination();
  }

  private static JavaStreamingContext create(
      String brokers, String topic, String folder, Duration batch) {
    var context = new JavaStreamingContext(new SparkConf().setAppName("word-count"), batch);
    context.checkpoint(folder + "/checkpoint");
    JavaInputDStream<ConsumerRecord<String, String>> records = read(context, brokers, topic);

    report(words(records), batch.times(BATCHES_PER_WINDOW), folder + "/counts");

    // Outputs run in order, so a batch's offsets are committed only once its counts are saved.
    CanCommitOffsets consumer = (CanCommitOffsets) records.inputDStream();
    records.foreachRDD(rdd -> consumer.commitAsync(((HasOffsetRanges) rdd.rdd()).offsetRanges()));
    return context;
  }

  private static JavaInputDStream<ConsumerRecord<String, String>> read(
      JavaStreamingContext context, String brokers, String topic) {
    Map<String, Object> consumer =
        Map.of(
            "bootstrap.servers",
            brokers,
            "group.id",
            "word-count",
            // As a static member, a restarted driver need not wait for its old self to time out.
            "group.instance.id",
            "driver",
            "auto.offset.reset",
            "earliest",
            "enable.auto.commit",
            false,
            "key.deserializer",
            StringDeserializer.class,
            "value.deserializer",
            StringDeserializer.class);
    return KafkaUtils.createDirectStream(
        context,
        LocationStrategies.PreferConsistent(),
        ConsumerStrategies.Subscribe(List.of(topic), consumer));
  }

  /** The words of keys and of values, either of which may be absent. */
  private static JavaDStream<String> words(JavaDStream<ConsumerRecord<String, String>> records) {
    // Cached, so that Kafka is read once for both.
    JavaDStream<Tuple2<String, String>> texts =
        records.map(record -> new Tuple2<>(record.key(), record.value())).cache();
    return texts
        .map(Tuple2::_1)
        .union(texts.map(Tuple2::_2))
        .filter(text -> text != null && !text.isBlank())
        .flatMap(text -> Arrays.asList(text.strip().split("\\s+")).iterator())
        .repartition(PARTITIONS);
  }

  private static void report(JavaDStream<String> words, Duration window, String folder) {
    Duration slide = words.dstream().slideDuration();
    JavaPairDStream<String, Long> ones = words.mapToPair(word -> new Tuple2<>(word, 1L));
    Map<String, JavaPairDStream<String, Long>> counts =
        Map.of(
            "batch",
            ones.transformToPair(rdd -> rdd.reduceByKey(Long::sum, PARTITIONS)),
            "window",
            ones.reduceByKeyAndWindow(Long::sum, window, slide, PARTITIONS),
            "window-by-inverse",
            ones.reduceByKeyAndWindow(
                Long::sum, (all, old) -> all - old, window, slide, PARTITIONS, c -> c._2() > 0),
            "window-size",
            words
                .map(word -> 1L)
                .reduceByWindow(Long::sum, window, slide)
                .mapToPair(size -> new Tuple2<>("*", size)),
            "total",
            ones.updateStateByKey(StreamingWordCount::add, PARTITIONS),
            "total-by-state",
            ones.mapWithState(
                    StateSpec.function(StreamingWordCount::count).numPartitions(PARTITIONS))
                .stateSnapshots());
    counts.entrySet().stream()
        .map(named -> lines(named.getKey(), named.getValue()))
        .reduce(JavaDStream::union)
        .orElseThrow()
        .foreachRDD(
            (rdd, time) -> Reports.save(folder, time.milliseconds(), rdd.collect(), rdd.context()));
  }

  private static JavaDStream<String> lines(String name, JavaPairDStream<String, Long> counts) {
    return counts.map(count -> name + " " + count._1() + " " + count._2());
  }

  private static Optional<Long> add(List<Long> counts, Optional<Long> total) {
    return Optional.of(counts.stream().reduce(total.orElse(0L), Long::sum));
  }

  private static String count(String word, Optional<Long> count, State<Long> total) {
    total.update((total.exists() ? total.get() : 0) + count.orElse(0L));
    return word;
  }
}
