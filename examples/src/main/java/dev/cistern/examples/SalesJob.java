package dev.cistern.examples;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** An ordinary Spark SQL join and aggregation, run in two halves. It knows nothing of Cistern. */
final class SalesJob implements AutoCloseable {
  static final int ORDERS = 1_000_000;
  static final int CUSTOMERS = 50_000;

  private static final int ORDER_TASKS = 8;
  private static final int CUSTOMER_TASKS = 4;
  static final int MAP_TASKS = ORDER_TASKS + CUSTOMER_TASKS;

  /** It groups by the join key, so the two shuffles below the join are its only ones. */
  private static final String QUERY =
      """
      WITH orders AS (
        SELECT pmod(hash(id), %2$d) AS customer, pmod(xxhash64(id), 10000) AS cents
        FROM range(0, %1$d, 1, %3$d)),
      customers AS (
        SELECT CAST(id AS INT) AS customer, concat('customer-', id) AS name
        FROM range(0, %2$d, 1, %4$d))
      SELECT customer, name, count(*), sum(cents)
      FROM orders JOIN customers USING (customer)
      GROUP BY customer, name
      """
          .formatted(ORDERS, CUSTOMERS, ORDER_TASKS, CUSTOMER_TASKS);

  /** What Spark's tasks have done so far. Failed and repeated tasks count too. */
  record Progress(int mapTasks, long shuffledRowsRead) {}

  private final SparkSession spark;
  private final AtomicInteger mapTasks = new AtomicInteger();
  private final AtomicLong shuffledRowsRead = new AtomicLong();

  SalesJob(Path scratch, Map<String, String> properties) {
    SparkConf conf =
        new SparkConf(false)
            .setMaster("local[2]")
            .setAppName("cistern-demo")
            .set("spark.driver.host", "127.0.0.1")
            .set("spark.ui.enabled", "false")
            .set("spark.local.dir", scratch.toString())
            .set("spark.sql.warehouse.dir", scratch.resolve("warehouse").toString())
            .set("spark.sql.autoBroadcastJoinThreshold", "-1")
            .set("spark.sql.shuffle.partitions", "16");
    properties.forEach(conf::set);
    spark = SparkSession.builder().config(conf).getOrCreate();
    spark.sparkContext().addSparkListener(new Counter());
  }

  /** Adaptive execution runs the map stages to plan the last one, which is returned unrun. */
  JavaRDD<Row> runMapStages() {
    return spark.sql(QUERY).javaRDD();
  }

  List<String> runReduceStage(JavaRDD<Row> stage) {
    return stage.collect().stream().map(Row::toString).sorted().toList();
  }

  Progress progress() throws TimeoutException {
    spark.sparkContext().listenerBus().waitUntilEmpty();
    return new Progress(mapTasks.get(), shuffledRowsRead.get());
  }

  @Override
  public void close() {
    spark.stop();
  }

  private final class Counter extends SparkListener {
    @Override
    public void onTaskEnd(SparkListenerTaskEnd task) {
      if (task.taskType().equals("ShuffleMapTask")) {
        mapTasks.incrementAndGet();
      }
      if (task.taskMetrics() != null) {
        shuffledRowsRead.addAndGet(task.taskMetrics().shuffleReadMetrics().recordsRead());
      }
    }
  }
}
