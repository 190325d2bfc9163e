package dev.cistern.examples.kafka;

import java.util.List;
import java.util.concurrent.TimeoutException;
import org.apache.spark.api.java.function.VoidFunction2;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.StreamingQueryException;

/**
 * Counts the words in a Kafka topic with a stateful Structured Streaming query. Started again with
 * the same folder, it goes on from its checkpoint.
 */
public final class StructuredWordCount {
  private StructuredWordCount() {}

  public static void main(String[] args) throws StreamingQueryException, TimeoutException {
    if (args.length != 3) {
      System.err.println("Usage: StructuredWordCount BROKERS TOPIC FOLDER");
      System.exit(2);
    }
    String folder = args[2];
    SparkSession spark = SparkSession.builder().appName("word-count").getOrCreate();
    VoidFunction2<Dataset<Row>, Long> save =
        (counts, batch) -> {
          List<String> lines = counts.as(Encoders.STRING()).collectAsList();
          Reports.save(folder + "/counts", batch, lines, spark.sparkContext());
        };
    spark
        .readStream()
        .format("kafka")
        .option("kafka.bootstrap.servers", args[0])
        .option("subscribe", args[1])
        .option("startingOffsets", "earliest")
        .load()
        .selectExpr("explode(split(concat_ws(' ', string(key), string(value)), r'\\s+')) as word")
        .where("word != ''")
        .groupBy("word")
        .count()
        .selectExpr("concat_ws(' ', 'total', word, count)")
        .writeStream()
        .outputMode("complete")
        .option("checkpointLocation", folder + "/checkpoint")
        .foreachBatch(save)
        .start()
        .awaitTermination();
  }
}
